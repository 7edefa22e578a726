import { ApiError, query } from "../api.ts";
import { element } from "../parts/element.ts";

// Sends the forms of `web/admin/forms.ts`. They carry no Idempotency-Key, which only a member's request can have.

const JOIN = "(input: { secret: $secret, login: $login, name: $name, password: $password }) { id }";
const JOINING = "mutation ($secret: String!, $login: String, $name: String, $password: String!)";
const MUTATIONS = {
  "sign-in": `mutation ($login: String!, $password: String!, $code: String) {
    signIn(login: $login, password: $password, code: $code) { id } }`,
  setup: `${JOINING} { setUp${JOIN} }`,
  invite: `${JOINING} { acceptInvitation${JOIN} }`,
  reset: `mutation ($secret: String!, $password: String!, $code: String) {
    resetPassword(secret: $secret, password: $password, code: $code) { id } }`,
};
const ROLES = { VIEWER: "a viewer", EDITOR: "an editor", ADMIN: "an admin" };

const form = document.getElementById("way-in") as HTMLFormElement;
const { kind, next } = form.dataset as { kind: keyof typeof MUTATIONS; next: string };
const fields = form.querySelector("fieldset") as HTMLFieldSetElement;
const notice = form.querySelector("[role=alert]") as HTMLElement;
const secret = location.hash.slice(1);

function input(name: string): HTMLInputElement {
  return form.elements.namedItem(name) as HTMLInputElement;
}

function showFailure(error: Error): void {
  const needsCode = error instanceof ApiError && error.extensions.needsCode === true;
  const asking = needsCode && input("code").value === "";
  notice.classList.toggle("error", !asking);
  notice.textContent = error.message;
  if (needsCode) input("code").parentElement?.removeAttribute("hidden");
  input(needsCode ? "code" : "password").select();
}

async function attempt(work: () => Promise<void>): Promise<void> {
  fields.disabled = true;
  const failure = await work().catch((error: Error) => error);
  fields.disabled = false;
  if (failure) showFailure(failure);
}

async function describeLink(): Promise<void> {
  const { link } = await query<{
    link: { kind: string; login: string | null; role: keyof typeof ROLES } | null;
  }>("query ($secret: String!) { link: signInLink(secret: $secret) { kind login role } }", { secret });
  if (link?.kind.toLowerCase() !== kind) {
    const renew =
      kind === "setup"
        ? "The server prints a new one each time it starts without an admin."
        : "Ask an admin for a new one.";
    notice.textContent = `This link is incomplete, has been used or has expired. ${renew}`;
    fields.replaceWith(element("a", { className: "button", href: "/sign-in", text: "Sign in" }));
    return;
  }
  if (link.login) Object.assign(input("login"), { value: link.login, readOnly: true });
  document.getElementById("role")?.replaceChildren(ROLES[link.role]);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const variables = { ...Object.fromEntries(new FormData(form)), secret };
  void attempt(() => query(MUTATIONS[kind], variables).then(() => location.replace(next)));
});
form.querySelector("[name=provider]")?.addEventListener("click", () =>
  attempt(async () => {
    const { beginOidc } = await query<{ beginOidc: string }>(
      "mutation ($next: String!, $invitation: String) { beginOidc(returnTo: $next, invitation: $invitation) }",
      { next, invitation: kind === "invite" ? secret : null },
    );
    location.assign(beginOidc);
  }),
);
addEventListener("hashchange", () => location.reload());

void attempt(async () => (kind === "sign-in" ? undefined : describeLink())).then(() =>
  form.querySelector<HTMLElement>("input:not([readonly])")?.focus(),
);
