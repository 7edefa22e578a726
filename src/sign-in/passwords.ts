import type { Actor } from "../access/actor.ts";
import { administer, audit } from "../access/audit.ts";
import type { Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { DAY_MS } from "../engine/queue/upkeep.ts";
import { requireUser, type User, userById } from "../people/users.ts";
import { accountOf, checkNewPassword, signedIn, storePassword } from "./accounts.ts";
import { forgetDevices, rememberDevice } from "./devices.ts";
import { hashPassword } from "./hashing.ts";
import { dropLinksFor, issueLink, requireLink } from "./links.ts";
import { proveSecondFactor } from "./prove-code.ts";
import { type Proof, provePassword } from "./prove-password.ts";
import { endSessions, requireLiveSession, startSession } from "./sessions.ts";
import { browserOf, type Visit } from "./visit.ts";

export async function signIn(
  visit: Visit,
  login: string,
  password: string,
  code: string | null,
): Promise<User> {
  const wrong = new Refusal("UNAUTHENTICATED", "The login or the password is wrong.");
  const { user, proof } = await provePassword(visit, login, password, wrong);
  const second = await proveSecondFactor(visit, user, code);
  return startSession(visit, "password", (tx) => {
    proof(tx);
    second(tx);
    return user;
  });
}

/** Asks a signed-in member for their password again, so that an unattended browser cannot take the account. */
export async function confirmPassword(visit: Visit, password: string): Promise<{ user: User; proof: Proof }> {
  const { login, id } = visit.tenant.read((db) => signedIn(db, visit.actor));
  if (!visit.tenant.read((db) => accountOf(db, id)))
    throw new Refusal("CONFLICT", "You have no password here. An admin can give you a link that sets one.");
  const wrong = new Refusal("FORBIDDEN", "Your current password is wrong.");
  const { user, proof } = await provePassword(visit, login, password, wrong);
  return {
    user,
    proof(tx) {
      requireLiveSession(tx, visit.actor);
      proof(tx);
    },
  };
}

/** Ends the sessions that the old password began, but for the `kept` one. Tokens go on. */
function replacePassword(tx: Writer, user: User, hash: string, kept: number | null): void {
  storePassword(tx, user.id, hash);
  endSessions(tx, user.id, kept);
  forgetDevices(tx, user.id);
  dropLinksFor(tx, user.login);
}

export async function changePassword(visit: Visit, current: string, password: string): Promise<void> {
  const { tenant, actor } = visit;
  checkNewPassword(password, tenant.read((db) => signedIn(db, actor)).login);
  const { user, proof } = await confirmPassword(visit, current);
  const hash = await hashPassword(password);
  visit.cookies.device = await tenant.write((tx) => {
    proof(tx);
    replacePassword(tx, user, hash, actor.session);
    audit(tx, actor, "change password", { login: user.login });
    return rememberDevice(tx, browserOf(visit), user.id);
  });
}

/** A link that sets a member's password. The old one works until then. */
export function createResetLink(
  tx: Writer,
  actor: Actor,
  member: number,
  lifeMs = DAY_MS,
): { url: string; expiresAt: number } {
  const { login, role } = requireUser(tx, actor, member);
  administer(tx, actor, "create reset link", { login });
  const expiresAt = Date.now() + lifeMs;
  const { url } = issueLink(tx, actor, { kind: "reset", role, login, user: member, expiresAt });
  return { url, expiresAt };
}

export async function resetPassword(
  visit: Visit,
  secret: string,
  password: string,
  code: string | null,
): Promise<User> {
  const user = visit.tenant.read((db) => userById(db, Number(requireLink(db, "reset", secret).user)) as User);
  checkNewPassword(password, user.login);
  const second = await proveSecondFactor(visit, user, code);
  const hash = await hashPassword(password);
  return startSession(visit, "reset", (tx) => {
    requireLink(tx, "reset", secret);
    second(tx);
    replacePassword(tx, user, hash, null);
    audit(tx, { id: visit.actor.id, name: user.name }, "reset password", { login: user.login });
    return user;
  });
}
