import { accessFollowers } from "../changes/access-followers.ts";
import type { Reader, Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { command, query } from "../engine/sql.ts";
import type { FileRow } from "../files/files.ts";
import { fold, folderOf, type KeyRange, rangeOf, rebase } from "../files/paths.ts";
import { type Actor, OPERATOR } from "./actor.ts";
import { audiences, newcomers } from "./audience.ts";
import { audit } from "./audit.ts";
import { holdsFiles } from "./place.ts";
import { dropZone, isFolderKey, rekeyZone, zoneAt, zoneById, zonesWithin } from "./zones.ts";

// How rules follow a file that moves, is deleted or comes back.

const selectZone = query<{ id: number }, { zone: number }>("SELECT zone FROM files WHERE id = @id");

type Deleted = { id: number; path: string; zone: number };

const deletedFiles = [
  { table: "trash", also: ", spelling = NULL" },
  { table: "former_attachments", also: "" },
].map(({ table, also }) => ({
  select: query<KeyRange, Deleted>(
    `SELECT id, path, zone FROM ${table} WHERE key >= @low AND key < @high AND +zone IS NOT NULL`,
  ),
  update: command<Deleted & { key: string }>(
    `UPDATE ${table} SET path = @path, key = @key, zone = @zone${also} WHERE id = @id`,
  ),
}));

export function zoneOfFile(db: Reader, id: number): number {
  return db.one(selectZone, { id }).zone;
}

/** Someone who makes a change, and whether they have agreed that it may show things to more people. */
export interface Mover {
  actor: Actor;
  confirmed: boolean;
}

/** Lets a change that shows something to more people go on only if it is confirmed, and then logs it. */
export function confirmWidening(tx: Writer, { actor, confirmed }: Mover, effect: string): void {
  if (!confirmed) {
    throw new Refusal(
      "CONFLICT",
      `${effect} Nothing was changed. To go ahead, repeat it with confirm: true.`,
      {
        needsConfirmation: true,
      },
    );
  }
  audit(tx, actor, "widen access", { effect });
}

/** Call it before files leave these zones, and call the result with the same files once they are in place. */
export function watchAudience(tx: Writer, mover: Mover, zones: number[]): (files: FileRow[]) => void {
  const before = zones.map(audiences(tx));
  return (files) => {
    const now = audiences(tx);
    for (const [place, was] of before.entries()) {
      const file = files[place] as FileRow;
      const who = newcomers(was, now(zoneOfFile(tx, file.id)));
      if (!who) continue;
      confirmWidening(tx, mover, `This lets ${who} read ${JSON.stringify(file.path)}.`);
      for (const follow of accessFollowers) follow(tx);
      return;
    }
  };
}

/**
 * Rules set on a file, or on or inside a folder (a path with its closing slash), move with it. A folder that
 * is merged into an existing one leaves its own behind, or they would fall on files that were there.
 */
export function carryRules(tx: Writer, from: string, to: string): void {
  // When a folder moves up, a deeper zone may need the key that a shallower one is leaving.
  for (const zone of zonesWithin(tx, fold(from)).sort((a, b) => a.key.length - b.key.length)) {
    const path = isFolderKey(from) ? rebase(zone.path, from, to) : to;
    const key = fold(path);
    const merges = isFolderKey(key) && !key.startsWith(fold(from)) && holdsFiles(tx, OPERATOR, key);
    const occupied = merges || zoneAt(tx, key).key === key;
    if (!occupied || key === zone.key) rekeyZone(tx, zone.id, path);
  }
}

/**
 * Call it before a move, and the result after it. What was deleted from a folder goes with it, but stays behind if
 * that keeps it from more members. Under a rule that has moved it cannot, and the move then needs confirming.
 */
export function deletedCarrier(tx: Writer, mover: Mover, from: string, to: string): () => void {
  const before = audiences(tx);
  const found = (isFolderKey(from) ? deletedFiles : []).flatMap(({ select, update }) =>
    tx.all(select, rangeOf(from)).map((deleted) => ({ deleted, update, was: before(deleted.zone) })),
  );
  return () => {
    const now = audiences(tx);
    let widened = false;
    for (const { deleted, update, was } of found) {
      // Visitors never see deleted files.
      const widens = (zone: number): boolean => !was.allMembers && newcomers(was, now(zone)) !== undefined;
      const path = rebase(deleted.path, from, to);
      const key = fold(path);
      const zone = isShelved(zoneById(tx, deleted.zone).key) ? deleted.zone : zoneAt(tx, folderOf(key)).id;
      if (widens(zone) && !widens(deleted.zone)) continue;
      widened ||= widens(zone);
      tx.run(update, { ...deleted, path, key, zone });
    }
    if (widened)
      confirmWidening(
        tx,
        mover,
        `This lets more members read what was deleted from ${JSON.stringify(from)}.`,
      );
  };
}

/** No real path holds a line feed, so no later file can come under this one's rules. */
function tombstone({ id, path }: Pick<FileRow, "id" | "path">): string {
  return `${path}\n${id}`;
}

/** Whether a zone with this path holds the rules of a deleted file. */
export function isShelved(path: string): boolean {
  return path.includes("\n");
}

/** Call it when a file is deleted. Its own rules, if it has any, stay with it and leave its path. */
export function shelveRules(tx: Writer, file: FileRow): void {
  const zone = zoneAt(tx, fold(file.path));
  if (zone.key === fold(file.path)) rekeyZone(tx, zone.id, tombstone(file));
}

/** Call it before a deleted file, which was in this zone, comes back at `path`. */
export function unshelveRules(tx: Writer, id: number, zone: number, path: string): void {
  if (!zoneById(tx, zone).key.endsWith(`\n${id}`)) return;
  if (zoneAt(tx, fold(path)).key === fold(path))
    throw new Refusal("CONFLICT", `${JSON.stringify(path)} is taken.`);
  rekeyZone(tx, zone, path);
}

/** Call it when a deleted file, which was in this zone, is erased for good. */
export function discardRules(tx: Writer, id: number, zone: number): void {
  if (zoneById(tx, zone).key.endsWith(`\n${id}`)) dropZone(tx, zone);
}
