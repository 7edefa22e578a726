import { TOTP } from "otpauth";
import { operate } from "../harness/carrel.ts";
import { type Client, once, type Scenario } from "./client.ts";
import { EXTRA, PICTURE, type Place } from "./place.ts";

const password = "seven quiet lanterns";

function secretIn(url: string): string {
  return url.replace(/.*#/, "");
}

/** A new member, and the browser in which they are signed in. */
async function enrol(c: Client, login: string): Promise<{ member: string; browser: Client }> {
  const { url } = await c.untimed.field("invite", { role: "EDITOR", login }, "url");
  const browser = c.browser();
  const { id } = await browser.field(
    "acceptInvitation",
    { input: { secret: secretIn(url), password } },
    "id",
  );
  return { member: id, browser };
}

/** A member without a password, who takes no hashing to make. */
async function addMember(c: Client, login: string): Promise<string> {
  const { wiki, tenant } = c.place;
  await operate(wiki, (operator) => operator.work(tenant, "addUser", { login, name: login, role: "editor" }));
  const { nodes } = await c.field("members", {}, "nodes { id login role }");
  return nodes.find((member) => member.login === login).id;
}

const settingUp = once(async (c) => {
  const url = await operate(c.place.wiki, (operator) => operator.work(c.place.tenant, "offerSetup", null));
  await c
    .browser()
    .field("setUp", { input: { secret: secretIn(String(url)), login: "root", password } }, "id");
});

const signingIn: Scenario = async (c, turn) => {
  const login = `member-${turn}`;
  const { member, browser } = await enrol(c, login);
  await browser.field("signOut");
  await browser.field("signIn", { login, password }, "login");
  await browser.field("changePassword", { current: password, password: `${password}!` });
  const { url } = await c.field("createResetLink", { member }, "url");
  await browser.field("resetPassword", { secret: secretIn(url), password }, "login");
  const { secret } = await browser.field("enrolTotp", { password }, "secret");
  const [code] = await browser.field("confirmTotp", { code: new TOTP({ secret }).generate() });
  const [renewed] = await browser.field("renewRecoveryCodes", { password, code });
  await browser.field("disableTotp", { password, code: renewed });
  await c.untimed.field("removeMember", { member });
};

async function singleSignOn(places: Place[]): Promise<Scenario> {
  // Only now, since its library prints warnings as it loads.
  const { CLIENT_SECRET, startProvider } = await import("../../sign-in/provider.ts");
  const provider = await startProvider(places.map(({ side }) => `http://${side.host}/sign-in/oidc`));
  const settings = { issuer: provider.issuer, clientId: "post", clientSecret: CLIENT_SECRET };
  return async (c, turn) => {
    const browser = c.browser();
    await c.field(
      "setOidcProvider",
      { input: { ...settings, name: "Work", domains: ["example.org"] } },
      "name",
    );
    await c.field("oidcProvider", {}, "issuer domains");
    await browser.field("oidcName");
    const person = { sub: String(turn), email: `person-${turn}@example.org` };
    const back = await provider.visit(await browser.field("beginOidc"), person);
    await browser.route("GET /sign-in/oidc", { query: back.replace(/.*?\?/, ""), status: 303 });
    const { member } = await browser.field("caller", {}, "role member { id }");
    await browser.field("account", {}, "hasOidc");
    const { nodes } = await browser.field("sessions", {}, "nodes { id current }");
    await c.field("revokeSession", nodes[0]);
    await c.field("revokeSessions", { member: member.id });
    await c.field("unlinkOidc", { member: member.id });
    await c.field("removeOidcProvider");
    await c.untimed.field("removeMember", { member: member.id });
  };
}

const grouping: Scenario = async (c) => {
  const member = await addMember(c, "grouped");
  await c.field("setRole", { member, role: "VIEWER" }, "role");
  await c.field("renameMember", { member, name: "Renamed" }, "name");
  const { id: group } = await c.field("createGroup", { name: "Group" }, "id");
  await c.field("renameGroup", { group, name: "Team" }, "name");
  await c.field("setGroupMember", { group, member, belongs: true }, "name");
  await c.field("groups", {}, "nodes { name members { nodes { login } } }");
  const path = "copy-0002";
  const onCopy = c.as("one copy of the vault");
  await onCopy.field("setRestricted", { path, restricted: true }, "restrictedBy");
  await onCopy.field("setGrant", { path, group, level: "WRITE" }, "grants { level }");
  await c.field("access", { path }, "restrictedBy grants { level group { name } }");
  await c.field("accessRules", {}, "nodes { path }");
  await c.field("deleteGroup", { group });
  await onCopy.field("setRestricted", { path, restricted: false }, "path");
  for (const open of [false, true]) await onCopy.field("setPublic", { path, public: open });
  await c.field("removeMember", { member });
};

const closingTheWiki: Scenario = async (c) => {
  for (const open of [false, true])
    await c.as("the whole wiki").field("setPublic", { path: "", public: open });
  await c.as("the whole wiki").field("access", { path: "" }, "publicBy");
};

const handingOutSecrets: Scenario = async (c) => {
  const { token } = await c.field("createToken", { input: { name: "Bot", role: "VIEWER" } }, "token { id }");
  await c.field("tokens", {}, "nodes { name role }");
  await c.field("revokeToken", token);
  const { invitation, url } = await c.field("invite", { role: "VIEWER" }, "url invitation { id }");
  await c.browser().field("signInLink", { secret: secretIn(url) }, "kind role");
  await c.field("invitations", {}, "nodes { role author }");
  await c.field("revokeInvitation", invitation);
  const share = await c.field("createShareLink", { path: EXTRA }, "url shareLink { id }");
  await c.field("shareLinks", {}, "nodes { path author }");
  await c.field("addToShareLink", { ...share.shareLink, attachments: [PICTURE] }, "path");
  await c.browser().route("GET /share/:secret", { at: share.url.replace(/.*\//, ""), status: 303 });
  await c.field("revokeShareLink", share.shareLink);
};

export async function people(places: Place[]): Promise<Record<string, Scenario>> {
  const signingInElsewhere = await singleSignOn(places);
  return { settingUp, signingIn, signingInElsewhere, grouping, closingTheWiki, handingOutSecrets };
}
