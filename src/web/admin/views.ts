import { html } from "hono/html";
import { type Actor, hasRole, mayWriteAt } from "../../access/actor.ts";
import type { Reader } from "../../engine/capabilities.ts";
import type { NoteTools } from "../views/tools.ts";
import type { Route, Tools } from "../views/view.ts";
import { invitationForm, resetForm, setupForm, signInForm } from "./forms.ts";
import { settingsRoute } from "./settings.ts";

/** The pages at /account, /admin and the ways to sign in. */
export const adminRoutes: Record<string, Route> = {
  account: settingsRoute("/account"),
  admin: settingsRoute("/admin"),
  "sign-in": signInForm,
  setup: setupForm,
  invite: invitationForm,
  reset: resetForm,
};

/** Admins set the rules, and other writers see them. */
export function shareButton(db: Reader, actor: Actor, path: string): Tools {
  if (!mayWriteAt(db, actor, path)) return {};
  const actions = hasRole(actor, "admin")
    ? html`<button type="button" data-share="${path}" data-admin>Share</button>`
    : html`<button type="button" data-share="${path}">Readers</button>`;
  return { actions, scripts: ["share"] };
}

export const adminNoteTools: NoteTools = (db, actor, { path }) => shareButton(db, actor, path);
