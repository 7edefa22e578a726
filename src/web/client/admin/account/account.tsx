import type { VNode } from "preact";
import { nameOf, withoutMd } from "../../../../files/paths.ts";
import { noteUrlIn } from "../../../../files/urls.ts";
import { query } from "../../api.ts";
import { change, useQuery } from "../../parts/data.ts";
import { Action, ask } from "../../parts/dialogs.tsx";
import { sentence } from "../../parts/format.ts";
import { Field, Form } from "../../parts/forms.tsx";
import { Item, Loaded, Section } from "../../parts/lists.tsx";
import { leaveEverywhere } from "../../signing-out.ts";
import { draftsOf, eraseDrafts, remarksOf } from "../../writing/drafts.ts";
import { MEMBER, type Member } from "../people/model.ts";
import { Sessions } from "./sessions.tsx";
import { CurrentPassword, TwoStep } from "./two-step.tsx";

const RENAME = "mutation ($id: ID!, $name: String!) { renameMember(member: $id, name: $name) { id } }";

interface Data {
  caller: { member: Member };
  account: { hasPassword: boolean; hasTotp: boolean; hasOidc: boolean; recoveryCodesLeft: number };
  oidcName: string | null;
}

/** The next person at this browser must find no text, so the member is asked about any that is unsaved. */
async function signOut(member: string): Promise<void> {
  async function go(): Promise<void> {
    await query("mutation { signOut }");
    eraseDrafts(member);
    leaveEverywhere(member);
  }
  const drafts = draftsOf(member);
  const remarks = remarksOf(member);
  if (drafts.length + remarks.length === 0) return go();
  ask({
    title: "Sign out and erase unsaved changes?",
    submit: "Erase and sign out",
    danger: true,
    fields: (
      <>
        <p>These are only in this browser. Open a note to save it first.</p>
        <ul>
          {drafts.map(({ key, draft }) => (
            <li key={key}>
              <a href={noteUrlIn("edit", draft.opened)} dir="auto">
                {nameOf(withoutMd(draft.path)) || "A new note"}
              </a>
            </li>
          ))}
          {remarks.map(([slot, text]) => (
            <li key={slot}>
              An unsent comment: <bdi>{text}</bdi>
            </li>
          ))}
        </ul>
      </>
    ),
    onSubmit: go,
  });
}

function changePassword(login: string): void {
  ask({
    title: "Change your password",
    submit: "Change the password",
    fields: (
      <>
        <input hidden readOnly autocomplete="username" value={login} />
        <CurrentPassword />
        <Field
          label="New password"
          name="next"
          type="password"
          autocomplete="new-password"
          minLength={15}
          required
          hint="At least 15 characters. Your other sessions will end."
        />
      </>
    ),
    onSubmit: (values) =>
      change(
        "mutation ($password: String!, $next: String!) { changePassword(current: $password, password: $next) }",
        values,
      ),
  });
}

async function linkProvider(): Promise<void> {
  location.assign((await query<{ url: string }>('mutation { url: beginOidc(returnTo: "/account") }')).url);
}

export function Account(): VNode {
  const loading = useQuery<Data>(
    `{ caller { member { ${MEMBER} } } account { hasPassword hasTotp hasOidc recoveryCodesLeft } oidcName }`,
  );
  return (
    <Loaded from={loading}>
      {({ caller: { member }, account, oidcName }) => (
        <>
          <Section
            about={
              <>
                Signed in as <bdi>{member.login}</bdi> <span class="badge">{sentence(member.role)}</span>
              </>
            }
            actions={<Action onClick={() => signOut(member.id)}>Sign out</Action>}
          >
            <Form
              submit="Save"
              done="Saved."
              onSubmit={({ name }) => change(RENAME, { id: member.id, name })}
            >
              <Field
                label="Name"
                name="name"
                defaultValue={member.name}
                required
                hint="What others see beside your changes."
              />
            </Form>
          </Section>
          <Section title="Signing in">
            <ul class="items">
              <Item
                title="Password"
                details={[
                  account.hasPassword
                    ? "Changing it ends your other sessions"
                    : "You have none. An admin can give you a link that sets one.",
                ]}
              >
                {account.hasPassword && (
                  <button type="button" onClick={() => changePassword(member.login)}>
                    Change password
                  </button>
                )}
              </Item>
              {account.hasPassword && <TwoStep on={account.hasTotp} codesLeft={account.recoveryCodesLeft} />}
              {oidcName && (
                <Item
                  title={oidcName}
                  badge={account.hasOidc && <span class="badge success">Linked</span>}
                  details={[
                    account.hasOidc
                      ? "You can sign in there instead"
                      : `Link the account that has the address ${member.login} there`,
                  ]}
                >
                  {!account.hasOidc && <Action onClick={linkProvider}>Link</Action>}
                </Item>
              )}
            </ul>
          </Section>
          <Sessions />
        </>
      )}
    </Loaded>
  );
}
