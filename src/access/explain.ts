import type { Reader } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { query } from "../engine/sql.ts";
import { fold } from "../files/paths.ts";
import { type Actor, mayWriteAt, requireRole } from "./actor.ts";
import { inForce } from "./audience.ts";
import { type Grant, grantsOn } from "./grants.ts";
import { endsOpen } from "./levels.ts";
import { placeNamed } from "./place.ts";
import { type Share, sharesOn } from "./shares.ts";
import { serviceTokensOn, type Token } from "./tokens.ts";
import { ZONE_COLUMNS, type Zone, zonesAround } from "./zones.ts";

/** Who can read a place, and which rule lets them. */
export interface Access {
  path: string;
  /** The place whose rule opens this one to anyone. */
  publicBy: string | null;
  /** The nearest restricted place. Without one, every member's role applies. */
  restrictedBy: string | null;
  grants: Grant[];
  shareLinks: Share[];
  serviceTokens: Token[];
}

const selectRuled = query<{ after: number; limit: number }, Zone>(`
  SELECT ${ZONE_COLUMNS} FROM zones WHERE id > @after AND NOT instr(key, char(10)) ORDER BY id LIMIT @limit + 0`);

export function accessAt(db: Reader, path: string): Access {
  const chain = zonesAround(db, fold(path));
  return {
    path,
    publicBy: endsOpen(chain) ? (chain.findLast((zone) => zone.public === 1)?.path ?? null) : null,
    restrictedBy: chain.findLast(({ restricted }) => restricted)?.path ?? null,
    grants: inForce(chain).flatMap(({ id }) => grantsOn(db, id)),
    shareLinks: inForce(chain).flatMap(({ id }) => sharesOn(db, id)),
    serviceTokens: inForce(chain).flatMap(({ id }) => serviceTokensOn(db, id)),
  };
}

/** Whoever writes somewhere may know who will read it. The answer names only that place and the folders around it. */
export function explainAccess(db: Reader, actor: Actor, written: string): Access {
  const path = placeNamed(db, actor, written);
  if (!mayWriteAt(db, actor, path))
    throw new Refusal("FORBIDDEN", `Only those who may write at ${JSON.stringify(path)} see who has access.`);
  return accessAt(db, path);
}

/** The places that have rules of their own. */
export function listRuled(
  db: Reader,
  actor: Actor,
  after: number,
  limit: number,
): (Access & { id: number })[] {
  requireRole(actor, "admin", "see who has access");
  return db.all(selectRuled, { after, limit }).map(({ id, path }) => ({ id, ...accessAt(db, path) }));
}
