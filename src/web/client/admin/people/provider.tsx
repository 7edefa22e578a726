import type { VNode } from "preact";
import { change, useQuery } from "../../parts/data.ts";
import { Copyable, confirm } from "../../parts/dialogs.tsx";
import { Check, Choice, Field, Form, type Values } from "../../parts/forms.tsx";
import { Loaded, Section } from "../../parts/lists.tsx";
import { ROLE_CHOICES } from "./model.ts";

interface Settings {
  name: string;
  issuer: string;
  clientId: string;
  basicAuth: boolean;
  domains: string[];
  role: string;
}

function save({ domains = "", basicAuth, ...texts }: Values): Promise<unknown> {
  const input = {
    ...texts,
    basicAuth: Boolean(basicAuth),
    domains: domains.split(/[\s,;]+/).filter(Boolean),
  };
  return change("mutation ($input: OidcProviderInput!) { setOidcProvider(input: $input) { name } }", {
    input,
  });
}

function remove(): void {
  const effect = "Members who have no password will need a reset link to sign in again. Open sessions go on.";
  confirm("Turn off single sign-on?", effect, "Turn off", () => change("mutation { removeOidcProvider }"));
}

export function Provider(): VNode {
  const loading = useQuery<{ set: Settings | null }>(
    "{ set: oidcProvider { name issuer clientId basicAuth domains role } }",
  );
  const { VIEWER, EDITOR } = ROLE_CHOICES;
  return (
    <Loaded from={loading}>
      {({ set }) => (
        <Section about="Let people sign in through an OpenID Connect provider. Register this wiki there as a web client, then enter what it gives you.">
          {set && <p class="notice success">The sign-in page offers “Continue with {set.name}”.</p>}
          <Copyable label="Redirect address to register" text={`${location.origin}/sign-in/oidc`} />
          <Form
            submit="Check and save"
            done="Saved."
            onSubmit={save}
            others={
              set && (
                <button type="button" class="danger" onClick={remove}>
                  Turn off
                </button>
              )
            }
          >
            <Field
              label="Provider's name"
              name="name"
              defaultValue={set?.name}
              required
              hint="Shown on the sign-in page."
            />
            <Field
              label="Issuer"
              name="issuer"
              type="url"
              defaultValue={set?.issuer}
              required
              hint="Such as https://accounts.google.com."
            />
            <Field label="Client ID" name="clientId" defaultValue={set?.clientId} required />
            <Field
              label="Client secret"
              name="clientSecret"
              type="password"
              autocomplete="new-password"
              required={!set}
              hint={set && "Leave it empty to keep the one that is stored."}
            />
            <Check label="Send the secret as client_secret_basic" name="basicAuth" initial={set?.basicAuth} />
            <Field
              label="Domains that may join"
              name="domains"
              defaultValue={set?.domains.join(", ")}
              hint="Anyone with a verified address at one of these can join uninvited. Leave it empty to admit only members and those invited."
            />
            <Choice
              label="Role of those who join by domain"
              name="role"
              choices={{ VIEWER, EDITOR }}
              initial={set?.role}
            />
          </Form>
        </Section>
      )}
    </Loaded>
  );
}
