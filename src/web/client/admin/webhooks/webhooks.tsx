import type { ComponentChildren, VNode } from "preact";
import { useQuery } from "../../parts/data.ts";
import { Action } from "../../parts/dialogs.tsx";
import { counted, sentence } from "../../parts/format.ts";
import { Item, List, Loaded, Section } from "../../parts/lists.tsx";
import { Deliveries } from "./deliveries.tsx";
import { add, EVENTS, edit, remove, rotate, schedule, update, type Webhook } from "./settings.tsx";

const WEBHOOK = "id url folder events enabled disabledReason failures";
const ALL = "/admin/webhooks";

function Summary({ webhook, children }: { webhook: Webhook; children?: ComponentChildren }): VNode {
  const { url, folder, events, enabled, disabledReason, failures } = webhook;
  const [tone, state] = !enabled
    ? ["warning", "Disabled"]
    : failures > 0
      ? ["error", "Failing"]
      : ["success", "Active"];
  return (
    <Item
      title={url}
      badge={<span class={`badge ${tone}`}>{state}</span>}
      details={[
        folder ? `Only ${folder}` : "The whole wiki",
        events.length === EVENTS.length ? "All events" : events.map(sentence).join(", ") || "Schedules only",
        failures > 0 && counted(failures, "failed attempt"),
        disabledReason,
      ]}
    >
      {children}
    </Item>
  );
}

function One({ id }: { id: string }): VNode {
  const loading = useQuery<{ webhook: Webhook | null }>(
    `query ($id: ID!) { webhook(id: $id) { ${WEBHOOK} } }`,
    { id },
  );
  return (
    <Loaded from={loading}>
      {({ webhook }) =>
        webhook ? (
          <>
            <Section about={<a href={ALL}>← All webhooks</a>}>
              <ul class="items">
                <Summary webhook={webhook} />
              </ul>
              <div class="row">
                <button type="button" onClick={() => edit(webhook)}>
                  Edit
                </button>
                <Action onClick={() => update(webhook, { enabled: !webhook.enabled })}>
                  {webhook.enabled ? "Disable" : "Enable"}
                </Action>
                <button type="button" onClick={() => schedule(webhook)}>
                  Add a schedule
                </button>
                <button type="button" onClick={() => rotate(webhook)}>
                  New secret
                </button>
                <button
                  type="button"
                  class="danger"
                  onClick={() => remove(webhook, () => location.assign(ALL))}
                >
                  Delete
                </button>
              </div>
            </Section>
            <Deliveries id={id} />
          </>
        ) : (
          <p class="empty">
            This webhook has been deleted. <a href={ALL}>See the others.</a>
          </p>
        )
      }
    </Loaded>
  );
}

export function Webhooks(): VNode {
  const id = new URLSearchParams(location.search).get("id");
  if (id) return <One id={id} />;
  return (
    <Section
      about="A webhook tells another service when notes change, in signed messages that are retried if they fail."
      actions={
        <button type="button" class="primary" onClick={add}>
          New webhook
        </button>
      }
    >
      <List<Webhook>
        of={{ field: "webhooks", select: WEBHOOK }}
        empty="No webhooks yet. Add one to rebuild a site or notify a chat when a note changes."
      >
        {(webhook) => (
          <Summary key={webhook.id} webhook={webhook}>
            <a class="button" href={`?id=${webhook.id}`}>
              Deliveries and settings
            </a>
          </Summary>
        )}
      </List>
    </Section>
  );
}
