import type { VNode } from "preact";
import { change, useQuery } from "../../parts/data.ts";
import { confirm } from "../../parts/dialogs.tsx";
import { Field, Form, type Values } from "../../parts/forms.tsx";
import { Loaded, Section } from "../../parts/lists.tsx";
import { TimeZone } from "../time-zone.tsx";

type Settings = { channel: string; siteUrl: string | null; timeZone: string };

function save({ botToken, ...rest }: Values): Promise<unknown> {
  const input = { ...rest, botToken: botToken || undefined };
  return change("mutation ($input: TelegramInput!) { setTelegram(input: $input) { channel } }", { input });
}

function disconnect(): void {
  confirm(
    "Disconnect Telegram?",
    "The bot's token is forgotten and all posting stops. Posts stay in the channel.",
    "Disconnect",
    () => change("mutation { disconnectTelegram }"),
  );
}

export function Telegram(): VNode {
  const loading = useQuery<{ set: Settings | null }>("{ set: telegram { channel siteUrl timeZone } }");
  return (
    <Loaded from={loading}>
      {({ set }) => (
        <Section
          about={
            <>
              A public note with <code>telegram: true</code>, or a time, in its front matter is posted to your
              channel. Later saves edit the post.
            </>
          }
        >
          {set ? (
            <p class="notice success">Notes are posted to {set.channel}.</p>
          ) : (
            <p class="notice">
              No channel is connected. Make a bot with BotFather, add it to your channel as an administrator
              that may post, and enter its token here.
            </p>
          )}
          <Form
            submit={set ? "Save" : "Connect"}
            done="Saved."
            onSubmit={save}
            others={
              set && (
                <button type="button" class="danger" onClick={disconnect}>
                  Disconnect
                </button>
              )
            }
          >
            <Field
              label="Bot token"
              name="botToken"
              type="password"
              autocomplete="new-password"
              required={!set}
              hint={set && "Leave it empty to keep the one that is stored."}
            />
            <Field
              label="Channel"
              name="channel"
              defaultValue={set?.channel}
              required
              hint="@name, or a numeric id."
            />
            <Field
              label="This wiki's public address"
              name="siteUrl"
              type="url"
              defaultValue={set ? set.siteUrl : location.origin}
              hint="Without it, posts have no links into the wiki."
            />
            <TimeZone initial={set?.timeZone} hint="For front matter times that name no zone." />
          </Form>
        </Section>
      )}
    </Loaded>
  );
}
