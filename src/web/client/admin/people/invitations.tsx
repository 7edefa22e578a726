import type { VNode } from "preact";
import { change } from "../../parts/data.ts";
import { Action, ask, reveal } from "../../parts/dialogs.tsx";
import { sentence } from "../../parts/format.ts";
import { Choice, Field, type Values } from "../../parts/forms.tsx";
import { Item, List, Section } from "../../parts/lists.tsx";
import { expiry, inDays, LIFE_CHOICES } from "../expiry.ts";
import { ROLE_CHOICES, type Role } from "./model.ts";

interface Invitation {
  id: string;
  login: string | null;
  role: Role;
  author: string;
  expiresAt: string;
}

async function invite({ role, login, days }: Values): Promise<void> {
  const { made } = await change<{ made: { url: string } }>(
    "mutation ($role: Role!, $login: String, $until: DateTime) { made: invite(role: $role, login: $login, expiresAt: $until) { url } }",
    { role, login: login || null, until: inDays(days) },
  );
  reveal(
    "Send them this link",
    "Invitation link",
    location.origin + made.url,
    "It works once, for whoever opens it first.",
  );
}

export function askToInvite(): void {
  ask({
    title: "Invite someone",
    submit: "Create the link",
    fields: (
      <>
        <Field
          label="User name or e-mail address"
          name="login"
          autocapitalize="none"
          hint="Leave it empty to let them choose."
        />
        <Choice label="Role" name="role" choices={ROLE_CHOICES} initial="EDITOR" />
        <Choice label="Expires after" name="days" choices={LIFE_CHOICES} initial="7" />
      </>
    ),
    onSubmit: invite,
  });
}

export function Invitations(): VNode {
  return (
    <Section title="Open invitations">
      <List<Invitation>
        of={{ field: "invitations", select: "id login role author expiresAt" }}
        empty="None are waiting. Use “Invite someone” to make a link."
      >
        {({ id, login, role, author, expiresAt }) => (
          <Item
            key={id}
            title={login ?? "Whoever has the link"}
            badge={<span class="badge">{sentence(role)}</span>}
            details={[`Invited by ${author}`, expiry(expiresAt)]}
          >
            <Action
              class="danger"
              onClick={() => change("mutation ($id: ID!) { revokeInvitation(id: $id) }", { id })}
            >
              Revoke
            </Action>
          </Item>
        )}
      </List>
    </Section>
  );
}
