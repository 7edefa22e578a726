import { topic } from "../changes/topics.ts";
import type { Reader, Writer } from "../engine/capabilities.ts";
import { type Command, command, type NoParams, query } from "../engine/sql.ts";
import { fold, foldersAbove, type KeyRange, rangeOf } from "../files/paths.ts";

/**
 * A file or folder that has rules of its own. Every file's row names its nearest zone, so that a statement
 * decides who may read with one look-up, however many rules there are.
 */
export interface Zone {
  id: number;
  /** A file's key, a folder's with its closing slash, or "" for the whole wiki. */
  key: string;
  path: string;
  /** Null: as the zone around it. */
  public: number | null;
  /** Neither roles nor the rules of the zones around it reach in. */
  restricted: number;
}

/** A member or a group: one of the two is null. */
export interface Subject {
  user: number | null;
  group: number | null;
}

export const ZONE_COLUMNS = "id, key, path, public, restricted";

function rezoning(table: string): Command<KeyRange & { from: number; to: number }> {
  return command(`UPDATE ${table} SET zone = @to WHERE zone = @from AND key >= @low AND key < @high`);
}

const selectChain = query<{ keys: string }, Zone>(
  `SELECT ${ZONE_COLUMNS} FROM zones WHERE key IN (SELECT value FROM json_each(@keys)) ORDER BY key`,
);
const selectZone = query<{ id: number }, Zone>(`SELECT ${ZONE_COLUMNS} FROM zones WHERE id = @id`);
const selectWithin = query<KeyRange, Zone>(
  `SELECT ${ZONE_COLUMNS} FROM zones WHERE key >= @low AND key < @high ORDER BY key`,
);
const insertZone = command<{ key: string; path: string }>(
  "INSERT INTO zones (key, path) VALUES (@key, @path)",
);
const updateKey = command<{ id: number; key: string; path: string }>(
  "UPDATE zones SET key = @key, path = @path WHERE id = @id",
);
const deleteZone = command<{ id: number }>("DELETE FROM zones WHERE id = @id");
const selectUnused = query<{ id: number }, { key: string }>(`
  SELECT key FROM zones WHERE id = @id AND key <> '' AND public IS NULL AND NOT restricted
    AND NOT EXISTS (SELECT 1 FROM grants WHERE zone = @id) AND NOT EXISTS (SELECT 1 FROM shares WHERE zone = @id)
    AND NOT EXISTS (SELECT 1 FROM tokens WHERE zone = @id)`);
const selectRuledFor = query<Subject, { zone: number }>(`
  SELECT zone FROM grants WHERE user = @user UNION SELECT zone FROM grants WHERE group_id = @group
  UNION SELECT zone FROM tokens WHERE user = @user AND +zone IS NOT NULL`);
const rezoneFiles = rezoning("files");
const rezoneDeleted = [rezoning("trash"), rezoning("former_attachments")];
const renewEpoch = command<NoParams>(
  "UPDATE meta SET value = hex(randomblob(12)) WHERE key = 'access-epoch'",
);

export function isFolderKey(key: string): boolean {
  return key === "" || key.endsWith("/");
}

/** The keys that a zone with this key covers. */
export function extentOf(key: string): KeyRange {
  return isFolderKey(key) ? rangeOf(key) : { low: key, high: `${key}\u0001` };
}

/** The keys at which a rule would reach this one, from the whole wiki inwards. */
export function keysAround(key: string): string[] {
  return [...new Set(["", ...foldersAbove(key), key])];
}

/** The zones that hold a key, from the whole wiki inwards. */
export function zonesAround(db: Reader, key: string): Zone[] {
  return db.all(selectChain, { keys: JSON.stringify(keysAround(key)) });
}

export function zoneAt(db: Reader, key: string): Zone {
  return zonesAround(db, key).at(-1) as Zone;
}

export function zoneById(db: Reader, id: number): Zone {
  return db.one(selectZone, { id });
}

/** The zone at this key, if there is one, and those inside it. An outer one comes before its inner ones. */
export function zonesWithin(db: Reader, key: string): Zone[] {
  return db.all(selectWithin, extentOf(key));
}

/** Call it after any change to zones, grants or groups. It takes effect on the next request. */
export function rulesChanged(tx: Writer): void {
  tx.run(renewEpoch, {});
  tx.announce(topic.access);
}

/** The zone at exactly this path, made if need be. A folder's path has its closing slash. */
export function ownZone(tx: Writer, path: string): Zone {
  const key = fold(path);
  const around = zoneAt(tx, key);
  if (around.key === key) return around;
  const id = tx.insert(insertZone, { key, path });
  for (const rezone of [rezoneFiles, ...rezoneDeleted])
    tx.run(rezone, { ...extentOf(key), from: around.id, to: id });
  rulesChanged(tx);
  return zoneById(tx, id);
}

/** Removes a zone that has no rule left. */
export function tidyZone(tx: Writer, id: number): void {
  const key = tx.get(selectUnused, { id })?.key;
  if (key === undefined) return;
  const to = (zonesAround(tx, key).at(-2) as Zone).id;
  tx.run(rezoneFiles, { ...extentOf(key), from: id, to });
  // A deleted file keeps its zone when that moves, so its key may lie anywhere.
  for (const rezone of rezoneDeleted) tx.run(rezone, { ...rangeOf(""), from: id, to });
  dropZone(tx, id);
}

/** `remove` deletes the member or group, and so their grants and tokens. Zones that had no other rule go too. */
export function removeSubject(tx: Writer, subject: Subject, remove: () => void): void {
  const ruled = tx.all(selectRuledFor, subject);
  remove();
  for (const { zone } of ruled) tidyZone(tx, zone);
  rulesChanged(tx);
}

/** No file, deleted or not, may still be in it. */
export function dropZone(tx: Writer, id: number): void {
  tx.run(deleteZone, { id });
  rulesChanged(tx);
}

export function rekeyZone(tx: Writer, id: number, path: string): void {
  tx.run(updateKey, { id, key: fold(path), path });
  rulesChanged(tx);
}
