import type { VNode } from "preact";
import { change } from "../../parts/data.ts";
import { ask, Copyable, reveal } from "../../parts/dialogs.tsx";
import { counted } from "../../parts/format.ts";
import { Field } from "../../parts/forms.tsx";
import { Item } from "../../parts/lists.tsx";

export function CurrentPassword(): VNode {
  return (
    <Field
      label="Current password"
      name="password"
      type="password"
      autocomplete="current-password"
      required
    />
  );
}

function Code(props: { hint: string; autofocus?: boolean }): VNode {
  return <Field label="Code" name="code" autocomplete="one-time-code" required {...props} />;
}

function showRecoveryCodes({ codes }: { codes: string[] }): void {
  const advice = "Keep them somewhere safe. If you lose your phone, each works once in place of a code.";
  reveal("Your recovery codes", "Recovery codes", codes.join("\n"), advice);
}

async function qrCode(text: string): Promise<VNode> {
  const { size, data } = (await import("uqr")).encode(text, { border: 4 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg
      class="qr"
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label="QR code for an authenticator app"
      shape-rendering="crispEdges"
    >
      <path d={squares.join("")} />
    </svg>
  );
}

async function enrol(values: object): Promise<void> {
  const { made } = await change<{ made: { secret: string; uri: string } }>(
    "mutation ($password: String!) { made: enrolTotp(password: $password) { secret uri } }",
    values,
  );
  ask({
    title: "Scan this with an authenticator app",
    submit: "Turn on",
    fields: (
      <>
        {await qrCode(made.uri)}
        <Copyable label="Or enter this key" text={made.secret} />
        <Code autofocus hint="The six digits that the app then shows. Your other sessions will end." />
      </>
    ),
    onSubmit: async (values) =>
      showRecoveryCodes(
        await change("mutation ($code: String!) { codes: confirmTotp(code: $code) }", values),
      ),
  });
}

function withBothFactors<Data>(
  title: string,
  submit: string,
  field: string,
  then?: (data: Data) => void,
): void {
  const text = `mutation ($password: String!, $code: String!) { ${field}(password: $password, code: $code) }`;
  ask({
    title,
    submit,
    fields: (
      <>
        <CurrentPassword />
        <Code hint="From your authenticator app, or a recovery code." />
      </>
    ),
    onSubmit: (values) => change<Data>(text, values).then(then),
  });
}

export function TwoStep({ on, codesLeft }: { on: boolean; codesLeft: number }): VNode {
  return on ? (
    <Item
      title="Two-step sign-in"
      badge={<span class="badge success">On</span>}
      details={[`${counted(codesLeft, "recovery code")} left`]}
    >
      <button
        type="button"
        onClick={() =>
          withBothFactors(
            "Replace your recovery codes",
            "Replace them",
            "codes: renewRecoveryCodes",
            showRecoveryCodes,
          )
        }
      >
        New recovery codes
      </button>
      <button
        type="button"
        class="danger"
        onClick={() => withBothFactors("Turn off two-step sign-in", "Turn off", "disableTotp")}
      >
        Turn off
      </button>
    </Item>
  ) : (
    <Item
      title="Two-step sign-in"
      details={["Ask for a code from an authenticator app as well as the password"]}
    >
      <button
        type="button"
        onClick={() =>
          ask({
            title: "Set up two-step sign-in",
            submit: "Continue",
            fields: <CurrentPassword />,
            onSubmit: enrol,
          })
        }
      >
        Set up
      </button>
    </Item>
  );
}
