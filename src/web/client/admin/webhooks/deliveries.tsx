import type { VNode } from "preact";
import { change } from "../../parts/data.ts";
import { Action } from "../../parts/dialogs.tsx";
import { counted, moment } from "../../parts/format.ts";
import { Item, List, Section } from "../../parts/lists.tsx";
import { isUnderWay, State } from "../activity/job.tsx";

interface Delivery {
  id: string;
  type: string;
  payload: { data?: { path?: string } };
  state: string;
  attempts: number;
  status: number | null;
  error: string | null;
  durationMs: number | null;
  createdAt: string;
  dueAt: string | null;
}

const DELIVERY = "id type payload state attempts status error durationMs createdAt dueAt";

function Delivered({
  id,
  type,
  payload,
  state,
  attempts,
  status,
  error,
  durationMs,
  createdAt,
  dueAt,
}: Delivery): VNode {
  return (
    <Item
      key={id}
      title={type}
      badge={<State state={state} />}
      details={[
        payload.data?.path,
        moment(createdAt),
        status !== null && `HTTP ${status} in ${durationMs} ms`,
        attempts > 1 && counted(attempts, "attempt"),
        dueAt && `Next attempt ${moment(dueAt)}`,
      ]}
      below={
        <>
          <small class="hint failed">{error}</small>
          <details>
            <summary>Payload</summary>
            <pre>{JSON.stringify(payload, null, 2)}</pre>
          </details>
        </>
      }
    >
      <Action
        onClick={() => change("mutation ($id: ID!) { redeliverWebhook(delivery: $id) { id } }", { id })}
      >
        Redeliver
      </Action>
    </Item>
  );
}

export function Deliveries({ id }: { id: string }): VNode {
  return (
    <Section
      title="Deliveries"
      about="Newest first, kept for 30 days."
      actions={
        <Action onClick={() => change("mutation ($id: ID!) { testWebhook(id: $id) { id } }", { id })}>
          Send a test
        </Action>
      }
    >
      <List<Delivery>
        of={{
          declare: "$id: ID!",
          variables: { id },
          within: "webhook(id: $id)",
          field: "deliveries",
          select: DELIVERY,
        }}
        size={20}
        unsettled={isUnderWay}
        empty="Nothing has been sent yet. Send a test, or change a note."
      >
        {Delivered}
      </List>
    </Section>
  );
}
