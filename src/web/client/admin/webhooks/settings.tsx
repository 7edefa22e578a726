import type { VNode } from "preact";
import { change } from "../../parts/data.ts";
import { ask, confirm, reveal } from "../../parts/dialogs.tsx";
import { sentence } from "../../parts/format.ts";
import { Check, Field, type Values } from "../../parts/forms.tsx";
import { TimeZone } from "../time-zone.tsx";

// The dialogs that add a webhook, or change one.

export const EVENTS = ["NOTE_CREATED", "NOTE_EDITED", "NOTE_MOVED", "NOTE_DELETED", "NOTE_RESTORED"];

export interface Webhook {
  id: string;
  url: string;
  folder: string;
  events: string[];
  enabled: boolean;
  disabledReason: string | null;
  failures: number;
}

function Fields({ webhook }: { webhook?: Webhook }): VNode {
  return (
    <>
      <Field
        label="Address"
        name="url"
        type="url"
        defaultValue={webhook?.url}
        required
        hint={
          webhook?.url.includes("***") &&
          "Its secret parts are hidden. To change it, enter the whole address."
        }
      />
      <Field
        label="Only this folder"
        name="folder"
        defaultValue={webhook?.folder}
        hint="Leave it empty for the whole wiki."
      />
      <fieldset>
        <legend>Events</legend>
        {EVENTS.map((event) => (
          <Check
            key={event}
            label={sentence(event)}
            name={event}
            initial={webhook?.events.includes(event) ?? true}
          />
        ))}
      </fieldset>
    </>
  );
}

function inputOf(values: Values, webhook?: Webhook): object {
  const url = values.url === webhook?.url ? undefined : values.url;
  if (url?.includes("***"))
    throw new Error("Enter the whole address, with its secret parts in place of ***.");
  return { url, folder: values.folder, events: EVENTS.filter((event) => values[event]) };
}

function showSecret({ made }: { made: { secret: string } }): void {
  reveal(
    "The webhook's secret",
    "Signing secret",
    made.secret,
    "Your endpoint checks each message with it, using any Standard Webhooks library.",
  );
}

export function update({ id }: Webhook, input: object): Promise<unknown> {
  return change(
    "mutation ($id: ID!, $input: UpdateWebhookInput!) { updateWebhook(id: $id, input: $input) { id } }",
    { id, input },
  );
}

export function add(): void {
  const text = "mutation ($input: CreateWebhookInput!) { made: createWebhook(input: $input) { secret } }";
  ask({
    title: "New webhook",
    submit: "Add the webhook",
    fields: <Fields />,
    onSubmit: async (values) => showSecret(await change(text, { input: inputOf(values) })),
  });
}

export function edit(webhook: Webhook): void {
  ask({
    title: "Edit the webhook",
    submit: "Save",
    fields: <Fields webhook={webhook} />,
    onSubmit: (values) => update(webhook, inputOf(values, webhook)),
  });
}

export function rotate({ id }: Webhook): void {
  confirm(
    "Make a new secret?",
    "Messages are signed with the present one too for 24 hours, and then no longer.",
    "Make a new secret",
    async () =>
      showSecret(
        await change("mutation ($id: ID!) { made: rotateWebhookSecret(id: $id) { secret } }", { id }),
      ),
  );
}

export function schedule({ id }: Webhook): void {
  const text = `mutation ($id: ID!, $name: String!, $expression: String!, $timeZone: String!) {
    scheduleWebhook(webhook: $id, name: $name, expression: $expression, timeZone: $timeZone) { name } }`;
  ask({
    title: "Call it on a schedule",
    submit: "Add the schedule",
    fields: (
      <>
        <Field
          label="Name"
          name="name"
          required
          hint="It is listed under Jobs, and replaces any schedule of this name."
        />
        <Field
          label="Cron expression"
          name="expression"
          required
          hint={
            <>
              <code>0 9 * * 1</code> is every Monday at 9:00.
            </>
          }
        />
        <TimeZone />
      </>
    ),
    onSubmit: (values) => change(text, { id, ...values }),
  });
}

export function remove({ id }: Webhook, then: () => void): void {
  confirm("Delete the webhook?", "Its delivery log and its schedules go with it.", "Delete", () =>
    change("mutation ($id: ID!) { deleteWebhook(id: $id) }", { id }).then(then),
  );
}
