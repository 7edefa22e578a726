import { type Actor, requireRole } from "../access/actor.ts";
import type { Reader, Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { command, query } from "../engine/sql.ts";
import type { FileRow } from "../files/files.ts";
import { applyDelta, createDelta, isResultOf } from "./delta.ts";

/** One version in this many is kept whole, so that no read applies more deltas than that. */
const LONGEST_CHAIN = 100;
const NOTHING: Buffer = Buffer.alloc(0);

/** A note that the actor may read, in the wiki or in the trash. */
export type Versioned = Pick<FileRow, "id" | "path" | "version">;

export interface Revision {
  note: Versioned;
  version: number;
  at: number;
  author: string;
  size: number;
}

type Address = { id: number; version: number };

const insertRevision = command<FileRow & { author: string; whole: number; undo: Buffer | null }>(`
  INSERT INTO revisions (note, version, at, author, size, whole, undo)
  VALUES (@id, @version, @updatedAt, @author, @size, @whole, @undo)`);
const selectRevisions = query<{ id: number; before: number; limit: number }, Omit<Revision, "note">>(`
  SELECT version, at, author, size FROM revisions WHERE note = @id AND version < @before
  ORDER BY version DESC LIMIT @limit + 0`);
const selectNextWhole = query<Address, { version: number }>(
  "SELECT version FROM revisions WHERE note = @id AND version > @version AND whole ORDER BY version LIMIT 1",
);
const selectUndo = query<Address, { undo: Buffer }>(
  "SELECT undo FROM revisions WHERE note = @id AND version = @version",
);
const selectNewest = query<{ id: number }, { bytes: Buffer }>(`
  SELECT CAST(content AS BLOB) AS bytes FROM notes WHERE id = @id
  UNION ALL SELECT CAST(content AS BLOB) FROM trash WHERE id = @id`);

/** Logs the version that `note` has just reached, and keeps the way back to the one before. */
export function recordRevision(
  tx: Writer,
  actor: Actor,
  note: FileRow,
  { before, after }: { before: Buffer | null; after: Buffer },
): void {
  const whole = note.version % LONGEST_CHAIN === 0;
  const undo = before && createDelta(whole ? NOTHING : after, before);
  tx.run(insertRevision, { ...note, author: actor.name, whole: Number(whole), undo });
}

/** Newest first. */
export function listRevisions(
  db: Reader,
  actor: Actor,
  note: Versioned,
  before: number,
  limit: number,
): Revision[] {
  requireRole(actor, "viewer", "read a note's history");
  return db.all(selectRevisions, { id: note.id, before, limit }).map((row) => ({ ...row, note }));
}

export function findRevision(
  db: Reader,
  actor: Actor,
  note: Versioned,
  version: number,
): Revision | undefined {
  return listRevisions(db, actor, note, version + 1, 1).find((revision) => revision.version === version);
}

/** The text of a version, exactly as it was saved. Version 0, from before the note's creation, is empty. */
export function contentAt(db: Reader, actor: Actor, note: Versioned, version: number): string {
  if (version === 0) return "";
  if (!findRevision(db, actor, note, version)) {
    const message = `${JSON.stringify(note.path)} has no version ${version}; it is at version ${note.version}.`;
    throw new Refusal("NOT_FOUND", message);
  }
  const { id } = note;
  const whole = db.get(selectNextWhole, { id, version });
  let bytes = whole ? NOTHING : db.one(selectNewest, { id }).bytes;
  // A row at a time, since each can be as large as the note.
  for (let later = whole?.version ?? note.version; later > version; later--) {
    const { undo } = db.one(selectUndo, { id, version: later });
    bytes = applyDelta(bytes, undo);
    if (later === version + 1 && !isResultOf(undo, bytes))
      throw new Error(`Version ${version} of note ${id} does not match its checksum.`);
  }
  return bytes.toString();
}
