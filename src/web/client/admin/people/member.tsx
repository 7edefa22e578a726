import type { VNode } from "preact";
import { mutate } from "../../api.ts";
import { change, refresh, useQuery } from "../../parts/data.ts";
import { Action, confirm, openDialog, reveal } from "../../parts/dialogs.tsx";
import { counted } from "../../parts/format.ts";
import { Choice, Field, Form, type Values } from "../../parts/forms.tsx";
import { Item, Loaded } from "../../parts/lists.tsx";
import { fullName, type Member, ROLE_CHOICES } from "./model.ts";

interface Data {
  caller: { member: { id: string } };
  account: { hasPassword: boolean; hasTotp: boolean; hasOidc: boolean };
  sessions: { nodes: unknown[] };
}

const STANDING = `query ($id: ID!) {
  caller { member { id } } account(member: $id) { hasPassword hasTotp hasOidc } sessions(member: $id, first: 100) { nodes { id } } }`;
const SAVE = `mutation ($id: ID!, $name: String!, $role: Role!, $renamed: Boolean!, $moved: Boolean!) {
  renameMember(member: $id, name: $name) @include(if: $renamed) { id }
  setRole(member: $id, role: $role) @include(if: $moved) { id } }`;

async function resetLink({ id, name }: Member): Promise<void> {
  const { made } = await change<{ made: { url: string } }>(
    "mutation ($id: ID!) { made: createResetLink(member: $id) { url } }",
    { id },
  );
  reveal(
    `Send ${name} this link`,
    "Reset link",
    location.origin + made.url,
    "It sets a new password, once, within a day.",
  );
}

function Manage({ member, close }: { member: Member; close(): void }): VNode {
  const { id } = member;
  const loading = useQuery<Data>(STANDING, { id });
  const isSelf = loading.data?.caller.member.id === id;

  async function save({ name, role }: Values): Promise<void> {
    const moved = role !== member.role;
    await mutate(SAVE, { id, name, role, renamed: name !== member.name, moved });
    close();
    if (isSelf && moved) location.assign("/account");
    else await refresh();
  }

  function remove(): void {
    const effect =
      "Their sessions, tokens and grants end at once. Their notes stay, and history keeps their name.";
    confirm(`Remove ${member.name}?`, effect, "Remove", async () => {
      await mutate("mutation ($id: ID!) { removeMember(member: $id) }", { id });
      close();
      if (isSelf) location.assign("/");
      else await refresh();
    });
  }

  return (
    <Loaded from={loading}>
      {({ account, sessions }) => (
        <>
          <Form
            submit="Save"
            onSubmit={save}
            others={
              <button type="button" class="danger" onClick={remove}>
                Remove from the wiki
              </button>
            }
          >
            <Field label="Name" name="name" defaultValue={member.name} required />
            <Choice label="Role" name="role" choices={ROLE_CHOICES} initial={member.role} />
          </Form>
          <ul class="items">
            <Item
              title="Password"
              details={[account.hasPassword ? "Set" : "Not set", account.hasTotp && "Two-step sign-in is on"]}
            >
              <Action onClick={() => resetLink(member)}>Create a reset link</Action>
            </Item>
            <Item title="Sessions" details={[`Signed in on ${counted(sessions.nodes.length, "browser")}`]}>
              <Action onClick={() => change("mutation ($id: ID!) { revokeSessions(member: $id) }", { id })}>
                {isSelf ? "End the others" : "End them all"}
              </Action>
            </Item>
            {account.hasOidc && (
              <Item title="Single sign-on" details={["Linked to an account at the provider"]}>
                <Action onClick={() => change("mutation ($id: ID!) { unlinkOidc(member: $id) }", { id })}>
                  Unlink
                </Action>
              </Item>
            )}
          </ul>
        </>
      )}
    </Loaded>
  );
}

export function openMember(member: Member): void {
  openDialog(fullName(member), (close) => <Manage member={member} close={close} />);
}
