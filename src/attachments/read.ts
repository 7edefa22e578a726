import type { Actor } from "../access/actor.ts";
import { readable, type Sight } from "../access/readable.ts";
import type { Reader } from "../engine/capabilities.ts";
import { inTime, query } from "../engine/sql.ts";
import { FILE_COLUMNS, type FileRow, findFile } from "../files/files.ts";
import { fold, fromTop, type KeyRange, rangeOf } from "../files/paths.ts";
import { readSpan } from "./blobs.ts";
import { CHUNK_BYTES } from "./transfer.ts";

export interface Stored {
  blob: number;
  hash: string;
}

const selectStored = query<{ id: number }, Stored>(
  "SELECT a.blob, b.hash FROM attachments a JOIN blobs b ON b.id = a.blob WHERE a.id = @id",
);
const selectPage = query<Sight & KeyRange & { after: string; limit: number }, FileRow>(`
  SELECT ${FILE_COLUMNS} FROM files f INDEXED BY attachments_by_key
  WHERE ${inTime("f.id")} AND f.key > max(@after, @low) AND f.key < @high
    AND f.kind = 'attachment' AND ${readable("f")}
  ORDER BY f.key LIMIT @limit + 0`);

export function findAttachment(db: Reader, actor: Actor, path: string): FileRow | undefined {
  const file = findFile(db, actor, path);
  return file?.kind === "attachment" ? file : undefined;
}

/** In order of path, subfolders included. `after` is the last path of the page before. */
export function listAttachments(
  db: Reader,
  actor: Actor,
  folder: string,
  after: string,
  limit: number,
): FileRow[] {
  return db.all(selectPage, { ...actor.sight, ...rangeOf(fromTop(folder)), after: fold(after), limit });
}

export function storedAs(db: Reader, id: number): Stored {
  return db.one(selectStored, { id });
}

/** The whole content if it is one chunk, which saves the caller a second crossing. */
export function bytesIfSmall(db: Reader, blob: number, size: number): Uint8Array<ArrayBuffer> | null {
  if (size > CHUNK_BYTES) return null;
  return size === 0 ? new Uint8Array() : readSpan(db, { blob, start: 0, end: size });
}
