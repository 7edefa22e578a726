import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { moment, sentence } from "../../parts/format.ts";
import { Item, List, Section } from "../../parts/lists.tsx";

interface Entry {
  id: string;
  at: string;
  actor: string;
  credential: string;
  action: string;
  details: Record<string, unknown>;
}

function detail([name, value]: [string, unknown]): string | null {
  if (value === null || String(value) === "") return name === "path" ? "the whole wiki" : null;
  if (name === "expiresAt") return `expires: ${moment(new Date(Number(value)).toISOString())}`;
  return `${name.replace(/[A-Z]/g, " $&").toLowerCase()}: ${Array.isArray(value) ? value.join(", ") : value}`;
}

export function AuditLog(): VNode {
  const [action, setAction] = useState<string>();
  return (
    <Section
      about={
        action
          ? `Showing only “${sentence(action)}”.`
          : "Sign-ins and admin actions, newest first. Choose an action to see only its kind."
      }
      actions={
        action && (
          <button type="button" onClick={() => setAction(undefined)}>
            Show all
          </button>
        )
      }
    >
      <List<Entry>
        of={{
          declare: "$action: String",
          variables: { action },
          field: "auditLog",
          filter: "action: $action",
          select: "id at actor credential action details",
        }}
      >
        {(entry) => (
          <Item
            key={entry.id}
            title={
              <button type="button" class="filter" onClick={() => setAction(entry.action)}>
                {sentence(entry.action)}
              </button>
            }
            badge={
              <>
                by <bdi>{entry.actor}</bdi>
              </>
            }
            details={[
              ...Object.entries(entry.details).map(detail),
              entry.credential.includes(":") && `with ${entry.credential.replace(":", " ")}`,
            ]}
          >
            <time class="muted hint" dateTime={entry.at} title={entry.at}>
              {moment(entry.at)}
            </time>
          </Item>
        )}
      </List>
    </Section>
  );
}
