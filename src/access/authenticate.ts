import type { Reader } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { getMeta } from "../engine/meta.ts";
import { query } from "../engine/sql.ts";
import type { Actor, Role } from "./actor.ts";
import { sightOf } from "./levels.ts";
import type { Sight } from "./readable.ts";
import { digest } from "./secrets.ts";

/** What a request proves itself with: a bearer token, or a browser's cookies. Null if nothing. */
export type Credential = { token: string } | { session: string | null; shares: string[] } | null;

interface Holder {
  id: number;
  name: string;
  role: Role;
  user: number | null;
  epoch: string;
}

const EPOCH = "(SELECT value FROM meta WHERE key = 'access-epoch') AS epoch";

const selectToken = query<
  { hash: string },
  Holder & { readOnly: number; zone: number | null; expiresAt: number | null }
>(`
  SELECT t.id, coalesce(u.name, t.name) AS name, coalesce(u.role, t.role) AS role, t.user,
    t.read_only AS readOnly, t.zone, t.expires_at AS expiresAt, ${EPOCH}
  FROM tokens t LEFT JOIN users u ON u.id = t.user WHERE t.hash = @hash`);
const selectSession = query<{ hash: string; now: number }, Holder>(`
  SELECT s.id, u.name, u.role, s.user, ${EPOCH}
  FROM sessions s JOIN users u ON u.id = s.user WHERE s.hash = @hash AND s.expires_at > @now`);
const selectShared = query<{ hash: string; now: number }, { zone: number }>(
  "SELECT zone FROM shares WHERE hash = @hash AND expires_at > @now",
);

function byToken(db: Reader, secret: string): Actor {
  const token = db.get(selectToken, { hash: digest(secret) });
  if (!token) throw new Refusal("UNAUTHENTICATED", "This token is not valid for this tenant.");
  if (token.expiresAt !== null && token.expiresAt <= Date.now()) {
    throw new Refusal("UNAUTHENTICATED", `This token expired at ${new Date(token.expiresAt).toISOString()}.`);
  }
  const { id, name, role, user, zone: folder } = token;
  const readOnly = token.readOnly === 1;
  const sight = sightOf(db, token.epoch, { role, user, shares: [], readOnly, folder });
  // A limited token must not be able to lift its own limits.
  const lowered = readOnly ? "viewer" : folder !== null && role === "admin" ? "editor" : role;
  return { id: `token:${id}`, name, role: lowered, user, session: null, readOnly, sight };
}

function sharedZones(db: Reader, secret: string): number[] {
  return db.all(selectShared, { hash: digest(secret), now: Date.now() }).map(({ zone }) => zone);
}

function byCookies(db: Reader, secret: string | null, links: string[]): Actor {
  const session =
    secret === null ? undefined : db.get(selectSession, { hash: digest(secret), now: Date.now() });
  const shares = links.flatMap((link) => sharedZones(db, link));
  const {
    role = null,
    user = null,
    name = "anonymous",
    epoch = String(getMeta(db, "access-epoch")),
  } = session ?? {};
  const sight = sightOf(db, epoch, { role, user, shares, readOnly: false, folder: null });
  return {
    id: session ? `session:${session.id}` : "anonymous",
    name,
    role,
    user,
    session: session?.id ?? null,
    sight,
  };
}

/** What someone sees who is no member, and holds share links for these zones. */
export function visitorsSight(db: Reader, shares: number[]): Sight {
  const standing = { role: null, user: null, shares, readOnly: false, folder: null };
  return sightOf(db, String(getMeta(db, "access-epoch")), standing);
}

export function anonymous(db: Reader): Actor {
  return byCookies(db, null, []);
}

/** A wrong token is refused. A cookie that has lapsed counts for nothing, so that public pages still show. */
export function authenticate(db: Reader, credential: Credential): Actor {
  if (credential === null) return anonymous(db);
  const actor =
    "token" in credential
      ? byToken(db, credential.token)
      : byCookies(db, credential.session, credential.shares);
  if (actor.role === "admin") db.remark("admin", true);
  return actor;
}

/** The secret that a member's request carries. */
export function secretOf(credential: Credential): string | null {
  return credential && ("token" in credential ? credential.token : credential.session);
}
