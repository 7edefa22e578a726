import type { VNode } from "preact";
import { change, useQuery } from "../../parts/data.ts";
import { ask, confirm, reveal } from "../../parts/dialogs.tsx";
import { sentence } from "../../parts/format.ts";
import { Check, Choice, Field, type Values } from "../../parts/forms.tsx";
import { Item, List, Section } from "../../parts/lists.tsx";
import { expiry, inDays, LIFE_CHOICES } from "../expiry.ts";
import type { Role } from "../people/model.ts";

interface Token {
  id: string;
  name: string;
  member: { name: string } | null;
  role: Role | null;
  readOnly: boolean;
  folder: string | null;
  expiresAt: string | null;
}

const OWNERS = {
  "": "Me, with my access",
  VIEWER: "A service that reads",
  EDITOR: "A service that reads and writes",
  ADMIN: "A service that manages the wiki",
};

async function create({ name, role, readOnly, folder, days }: Values): Promise<void> {
  const input = {
    name,
    role: role || null,
    readOnly: Boolean(readOnly),
    folder: folder || null,
    expiresAt: inDays(days),
  };
  const { made } = await change<{ made: { secret: string } }>(
    "mutation ($input: CreateTokenInput!) { made: createToken(input: $input) { secret } }",
    { input },
  );
  reveal(
    "Your new token",
    "Token",
    made.secret,
    `Send it to ${location.origin}/graphql as “Authorization: Bearer TOKEN”.`,
  );
}

function askForToken(isAdmin: boolean): void {
  ask({
    title: "New token",
    submit: "Create the token",
    fields: (
      <>
        <Field label="Name" name="name" required hint="What it is for. A service has this name in history." />
        {isAdmin && <Choice label="Acts as" name="role" choices={OWNERS} />}
        <Field label="Only this folder" name="folder" hint="Leave it empty for the whole wiki." />
        <Choice label="Expires after" name="days" choices={{ ...LIFE_CHOICES, "": "Never" }} initial="365" />
        <Check label="Read-only" name="readOnly" />
      </>
    ),
    onSubmit: create,
  });
}

function revoke({ id, name }: Token): void {
  confirm(`Revoke “${name}”?`, "Whatever uses this token stops working at once.", "Revoke", () =>
    change("mutation ($id: ID!) { revokeToken(id: $id) }", { id }),
  );
}

export function Tokens(): VNode {
  const isAdmin =
    useQuery<{ caller: { role: Role } | null }>("{ caller { role } }").data?.caller?.role === "ADMIN";
  return (
    <Section
      about={`Tokens let scripts, folder sync and assistants use the wiki.${isAdmin ? " As an admin, you see everyone's." : ""}`}
      actions={
        <button type="button" class="primary" onClick={() => askForToken(isAdmin)}>
          New token
        </button>
      }
    >
      <List<Token>
        of={{ field: "tokens", select: "id name member { name } role readOnly folder expiresAt" }}
        empty="No tokens yet. Create one for each program that needs the API."
      >
        {(token) => (
          <Item
            key={token.id}
            title={token.name}
            badge={token.readOnly && <span class="badge">Read-only</span>}
            details={[
              token.member ? `Acts as ${token.member.name}` : `${sentence(String(token.role))} service`,
              token.folder && `Only ${token.folder}`,
              expiry(token.expiresAt),
            ]}
          >
            <button type="button" class="danger" onClick={() => revoke(token)}>
              Revoke
            </button>
          </Item>
        )}
      </List>
    </Section>
  );
}
