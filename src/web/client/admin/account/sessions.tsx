import type { VNode } from "preact";
import { change } from "../../parts/data.ts";
import { Action } from "../../parts/dialogs.tsx";
import { moment } from "../../parts/format.ts";
import { Item, List, Section } from "../../parts/lists.tsx";

interface Session {
  id: string;
  current: boolean;
  address: string;
  agent: string;
  createdAt: string;
}

// Each by what its User-Agent holds. Most also name those after them.
const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR\//,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  iOS: /iPhone|iPad/,
  Android: /Android/,
  Windows: /Windows/,
  macOS: /Mac OS/,
  ChromeOS: /CrOS/,
  Linux: /Linux/,
};

function browserName(agent: string): string {
  const names = [BROWSERS, SYSTEMS].flatMap(
    (known) => Object.entries(known).find(([, sign]) => sign.test(agent))?.[0] ?? [],
  );
  return names.join(" on ") || agent || "Unknown browser";
}

export function Sessions(): VNode {
  return (
    <Section
      title="Sessions"
      about="Where you are signed in. Each lasts 30 days."
      actions={
        <Action onClick={() => change("mutation { revokeSessions }")}>Sign out everywhere else</Action>
      }
    >
      <List<Session> of={{ field: "sessions", select: "id current address agent createdAt" }}>
        {({ id, current, address, agent, createdAt }) => (
          <Item
            key={id}
            title={browserName(agent)}
            badge={current && <span class="badge">This browser</span>}
            details={[address, `Signed in ${moment(createdAt)}`]}
          >
            {!current && (
              <Action onClick={() => change("mutation ($id: ID!) { revokeSession(id: $id) }", { id })}>
                End
              </Action>
            )}
          </Item>
        )}
      </List>
    </Section>
  );
}
