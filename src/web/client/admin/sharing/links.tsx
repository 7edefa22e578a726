import type { ComponentChildren, VNode } from "preact";
import { change, useQuery } from "../../parts/data.ts";
import { Action, reveal } from "../../parts/dialogs.tsx";
import { Choice, Form } from "../../parts/forms.tsx";
import { Item, Section } from "../../parts/lists.tsx";
import { expiry, inDays, LIFE_CHOICES } from "../expiry.ts";
import { type Access, isOwn, placeName, type ShareLink } from "./model.ts";
import { WITHHELD, type Withheld, WithheldNotice } from "./withheld.tsx";

const ADD = "mutation ($id: ID!, $paths: [String!]!) { addToShareLink(id: $id, attachments: $paths) { id } }";

function LinkAttachments({ id, access }: { id: string; access: Access }): VNode {
  const { data } = useQuery<{ access: { shareLinks: ({ id: string } & Withheld)[] } }>(
    `query ($path: String!) { access(path: $path) { shareLinks { id ${WITHHELD} } } }`,
    { path: access.path },
  );
  return (
    <WithheldNotice
      access={access}
      files={data?.access.shareLinks.find((link) => link.id === id)?.withheldAttachments ?? []}
      problem="The link does not open these attachments, which are kept elsewhere:"
      verb="Include"
      onOpen={(paths) => change(ADD, { id, paths })}
    />
  );
}

export function Link({ link, below }: { link: ShareLink; below?: ComponentChildren }): VNode {
  const { id, path, author, expiresAt } = link;
  return (
    <Item
      title={`Link to ${path === null ? "something in the trash" : placeName(path)}`}
      details={[`Made by ${author}`, expiry(expiresAt)]}
      below={below}
    >
      <Action
        class="danger"
        onClick={() => change("mutation ($id: ID!) { revokeShareLink(id: $id) }", { id })}
      >
        Revoke
      </Action>
    </Item>
  );
}

async function create(access: Access, days: string | undefined): Promise<void> {
  const { path } = access;
  const { made } = await change<{ made: { url: string; shareLink: { id: string } } }>(
    "mutation ($path: String!, $until: DateTime) { made: createShareLink(path: $path, expiresAt: $until) { url shareLink { id } } }",
    { path, until: inDays(days) },
  );
  const advice = `Anyone who has it can read ${placeName(path)}.`;
  reveal(
    "Your share link",
    "Share link",
    location.origin + made.url,
    advice,
    <LinkAttachments id={made.shareLink.id} access={access} />,
  );
}

export function Links({ access }: { access: Access }): VNode {
  const { shareLinks } = access;
  return (
    <Section title="Share links" about="A secret link lets someone read this without an account.">
      {shareLinks.length > 0 && (
        <ul class="items">
          {shareLinks.map((link) => (
            <Link
              key={link.id}
              link={link}
              below={isOwn(link.path, access) && <LinkAttachments id={link.id} access={access} />}
            />
          ))}
        </ul>
      )}
      <Form inline submit="Create a link" onSubmit={({ days }) => create(access, days)}>
        <Choice label="Expires after" name="days" choices={LIFE_CHOICES} initial="30" />
      </Form>
    </Section>
  );
}
