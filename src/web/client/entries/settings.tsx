import "../parts/parts.css";
import "../admin/settings.css";
import { type FunctionComponent, render } from "preact";
import { Account } from "../admin/account/account.tsx";
import { Tokens } from "../admin/account/tokens.tsx";
import { AuditLog } from "../admin/activity/audit-log.tsx";
import { Jobs } from "../admin/activity/jobs.tsx";
import { Dashboard } from "../admin/dashboard/dashboard.tsx";
import { Groups } from "../admin/people/groups.tsx";
import { Members } from "../admin/people/members.tsx";
import { Provider } from "../admin/people/provider.tsx";
import { Sharing } from "../admin/sharing/overview.tsx";
import { Webhooks } from "../admin/webhooks/webhooks.tsx";
import { Site } from "../admin/wiki/site.tsx";
import { Telegram } from "../admin/wiki/telegram.tsx";
import { Transfer } from "../admin/wiki/transfer.tsx";

/** By the addresses of `web/admin/sections.ts`. */
const SCREENS: Record<string, FunctionComponent> = {
  "/account": Account,
  "/account/tokens": Tokens,
  "/admin": Site,
  "/admin/members": Members,
  "/admin/groups": Groups,
  "/admin/sharing": Sharing,
  "/admin/sso": Provider,
  "/admin/transfer": Transfer,
  "/admin/webhooks": Webhooks,
  "/admin/telegram": Telegram,
  "/admin/dashboard": Dashboard,
  "/admin/jobs": Jobs,
  "/admin/audit": AuditLog,
};

const root = document.getElementById("screen");
const Screen = SCREENS[root?.dataset.url ?? ""];
if (root && Screen) render(<Screen />, root);

// On a phone the navigation is one line that scrolls.
const current = document.querySelector(".settings [aria-current=page]") as HTMLElement;
current.parentElement?.scrollTo({ left: current.offsetLeft - (innerWidth - current.offsetWidth) / 2 });
