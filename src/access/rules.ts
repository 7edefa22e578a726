import { accessFollowers } from "../changes/access-followers.ts";
import type { Writer } from "../engine/capabilities.ts";
import { command } from "../engine/sql.ts";
import { fold } from "../files/paths.ts";
import type { Actor } from "./actor.ts";
import { administer } from "./audit.ts";
import { endsOpen } from "./levels.ts";
import { placeNamed } from "./place.ts";
import { ownZone, rulesChanged, tidyZone, type Zone, zonesAround, zonesWithin } from "./zones.ts";

const updateRules = command<Zone>(
  "UPDATE zones SET public = @public, restricted = @restricted WHERE id = @id",
);

const SAMPLE = "'sample ' || (SELECT id FROM files WHERE key = @key)";
const markSample = command<{ key: string }>(`INSERT INTO meta (key, value) VALUES (${SAMPLE}, '')`);
const unmarkSample = command<{ key: string }, { key: string }>(
  `DELETE FROM meta WHERE key = ${SAMPLE} RETURNING key`,
);

function change(tx: Writer, zone: Zone, rules: Partial<Zone>): void {
  tx.run(updateRules, { ...zone, ...rules });
  tidyZone(tx, zone.id);
}

function closeWithin(tx: Writer, path: string): void {
  for (const zone of zonesWithin(tx, fold(path))) if (zone.public === 1) change(tx, zone, { public: null });
}

function isPublic(tx: Writer, path: string): boolean {
  return endsOpen(zonesAround(tx, fold(path)));
}

function done(tx: Writer): void {
  rulesChanged(tx);
  for (const follow of accessFollowers) follow(tx);
}

/** Closing a folder closes all that is in it. Opening one leaves closed what was closed or restricted on purpose. */
export function setPublic(tx: Writer, actor: Actor, written: string, open: boolean): void {
  administer(tx, actor, "set public", { path: written, public: open });
  const path = placeNamed(tx, actor, written);
  tx.returning(unmarkSample, { key: fold(path) });
  const [own] = zonesWithin(tx, fold(path));
  if (own?.key === fold(path)) change(tx, own, { public: null });
  if (!open) closeWithin(tx, path);
  if (isPublic(tx, path) !== open) change(tx, ownZone(tx, path), { public: Number(open) });
  done(tx);
}

/** Publishes a note that comes with Carrel, for as long as it has the text that it came with. */
export function publishSample(tx: Writer, actor: Actor, path: string): void {
  setPublic(tx, actor, path, true);
  tx.run(markSample, { key: fold(path) });
}

/** Call it before a note's text changes. Nobody chose to publish a sample, and a vault may have a note of its name. */
export function withdrawSample(tx: Writer, path: string): void {
  if (tx.returning(unmarkSample, { key: fold(path) }).length === 0) return;
  closeWithin(tx, path);
  done(tx);
}

/** Keeps a place to the admins and those with a grant on it, and ends its being public. Returns its path. */
export function setRestricted(tx: Writer, actor: Actor, written: string, restricted: boolean): string {
  administer(tx, actor, "set restricted", { path: written, restricted });
  const path = placeNamed(tx, actor, written);
  const wasPublic = isPublic(tx, path);
  if (restricted) closeWithin(tx, path);
  change(tx, ownZone(tx, path), { restricted: Number(restricted) });
  // Letting all members in again must not let the whole world in.
  if (!wasPublic && isPublic(tx, path)) change(tx, ownZone(tx, path), { public: 0 });
  done(tx);
  return path;
}
