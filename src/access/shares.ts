import { topic } from "../changes/topics.ts";
import type { Reader, Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { DAY_MS } from "../engine/queue/upkeep.ts";
import { command, query } from "../engine/sql.ts";
import { requireFile } from "../files/files.ts";
import { isNotePath } from "../files/paths.ts";
import { folderUrl, urlOf } from "../files/urls.ts";
import { type Actor, requireRole } from "./actor.ts";
import { administer } from "./audit.ts";
import { placeNamed } from "./place.ts";
import { digest, newSecret } from "./secrets.ts";
import { checkExpiry } from "./tokens.ts";
import { isShelved } from "./travel.ts";
import { isFolderKey, ownZone, tidyZone } from "./zones.ts";

const DEFAULT_LIFE_MS = 30 * DAY_MS;
const MAX_ADDED_AT_ONCE = 200;

export interface Share {
  id: number;
  zone: number;
  path: string;
  author: string;
  expiresAt: number;
  createdAt: number;
}

const SHARES = `
  s.id, s.zone, z.path, s.author, s.expires_at AS expiresAt, s.created_at AS createdAt
  FROM shares s JOIN zones z ON z.id = s.zone`;

const insertShare = command<Omit<Share, "id" | "path"> & { hash: string }>(`
  INSERT INTO shares (hash, zone, author, expires_at, created_at)
  VALUES (@hash, @zone, @author, @expiresAt, @createdAt)`);
const selectShare = query<{ id: number }, Share>(`SELECT ${SHARES} WHERE s.id = @id`);
const selectShares = query<{ after: number; limit: number }, Share>(
  `SELECT ${SHARES} WHERE s.id > @after AND +s.parent IS NULL ORDER BY s.id LIMIT @limit + 0`,
);
const selectLive = query<{ zone: number; now: number }, Share>(
  `SELECT ${SHARES} WHERE s.zone = @zone AND s.expires_at > @now`,
);
const selectByHash = query<{ hash: string; now: number }, Share>(
  `SELECT ${SHARES} WHERE s.hash = @hash AND +s.parent IS NULL AND s.expires_at > @now`,
);
const selectZones = query<{ id: number }, { zone: number }>(
  "SELECT zone FROM shares WHERE id = @id OR parent = @id",
);
const insertAddition = command<{ id: number; zone: number; author: string; now: number }>(`
  INSERT OR IGNORE INTO shares (hash, zone, parent, author, expires_at, created_at)
  SELECT hash, @zone, coalesce(parent, id), @author, expires_at, @now FROM shares WHERE id = @id`);
const deleteShare = command<{ id: number }>("DELETE FROM shares WHERE id = @id");

/** A link with which anyone can read the pages of a note or folder. The address cannot be had again. */
export function createShare(
  tx: Writer,
  actor: Actor,
  path: string,
  until: number | null,
): { share: Share; url: string } {
  const expiresAt = until ?? Date.now() + DEFAULT_LIFE_MS;
  administer(tx, actor, "create share link", { path, expiresAt });
  checkExpiry(expiresAt);
  const zone = ownZone(tx, placeNamed(tx, actor, path)).id;
  const { secret, hash } = newSecret();
  const id = tx.insert(insertShare, { hash, zone, author: actor.name, expiresAt, createdAt: Date.now() });
  return { share: tx.one(selectShare, { id }), url: `/share/${secret}` };
}

function requireShare(db: Reader, id: number): Share {
  const share = db.get(selectShare, { id });
  if (!share) throw new Refusal("NOT_FOUND", `There is no share link ${id}.`);
  return share;
}

/** The zones that a link opens: its place's, and those of the attachments that were added to it. */
export function zonesOfShare(db: Reader, id: number): number[] {
  return db.all(selectZones, { id }).map(({ zone }) => zone);
}

/** Lets a link open attachments that are kept elsewhere. An embed alone must not, since any editor can write one. */
export function addToShare(tx: Writer, actor: Actor, id: number, attachments: readonly string[]): Share {
  administer(tx, actor, "add to share link", { id, attachments });
  const share = requireShare(tx, id);
  if (attachments.length > MAX_ADDED_AT_ONCE)
    throw new Refusal("BAD_INPUT", `Add at most ${MAX_ADDED_AT_ONCE} attachments at a time.`);
  for (const written of attachments) {
    const zone = ownZone(tx, requireFile(tx, actor, written, "attachment").path).id;
    tx.run(insertAddition, { id, zone, author: actor.name, now: Date.now() });
  }
  return share;
}

export function listShares(db: Reader, actor: Actor, after: number, limit: number): Share[] {
  requireRole(actor, "admin", "list share links");
  return db.all(selectShares, { after, limit });
}

export function sharesOn(db: Reader, zone: number): Share[] {
  return db.all(selectLive, { zone, now: Date.now() });
}

export function revokeShare(tx: Writer, actor: Actor, id: number): void {
  administer(tx, actor, "revoke share link", { id, path: tx.get(selectShare, { id })?.path });
  const zones = zonesOfShare(tx, requireShare(tx, id).id);
  tx.run(deleteShare, { id });
  tx.announce(topic.credentials);
  for (const zone of zones) tidyZone(tx, zone);
}

/** The address of what a link shares. */
export function followShare(db: Reader, secret: string): string {
  const path = db.get(selectByHash, { hash: digest(secret), now: Date.now() })?.path;
  if (path === undefined || isShelved(path)) {
    throw new Refusal("NOT_FOUND", "This link has expired or been revoked, or what it shared is gone.");
  }
  return isFolderKey(path)
    ? folderUrl(path)
    : urlOf({ kind: isNotePath(path) ? "note" : "attachment", path });
}
