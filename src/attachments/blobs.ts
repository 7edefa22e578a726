import type { Reader, Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { enqueue } from "../engine/queue/jobs.ts";
import { handles, jobKind } from "../engine/queue/kinds.ts";
import { pruneInSlices } from "../engine/queue/upkeep.ts";
import { command, query } from "../engine/sql.ts";
import { requireRoom } from "../engine/tenants/quota.ts";
import type { Chunk, Span, Upload } from "./transfer.ts";

const DROPPED_AT_ONCE = 16;

const insertBlob = command<{ now: number }>("INSERT INTO blobs (size, written_at) VALUES (0, @now)");
const growBlob = command<{ blob: number; start: number; length: number; now: number }>(`
  UPDATE blobs SET size = size + @length, written_at = @now WHERE id = @blob AND size = @start AND hash IS NULL`);
const insertChunk = command<Chunk>(
  "INSERT INTO blob_chunks (blob, start, bytes) VALUES (@blob, @start, @bytes)",
);
const setHash = command<{ blob: number; hash: string }>("UPDATE blobs SET hash = @hash WHERE id = @blob");
const selectByHash = query<{ hash: string }, { id: number }>("SELECT id FROM blobs WHERE hash = @hash");
const selectBytes = query<Span, { bytes: Uint8Array<ArrayBuffer> }>(`
  SELECT substr(bytes, @start - start + 1, @end - @start) AS bytes FROM blob_chunks
  WHERE blob = @blob AND start <= @start ORDER BY start DESC LIMIT 1`);
const deleteBlob = command<{ blob: number }>("DELETE FROM blobs WHERE id = @blob");
const deleteUnfinished = command<{ blob: number }>("DELETE FROM blobs WHERE id = @blob AND hash IS NULL");
const deleteChunks = command<{ blob: number }>(`
  DELETE FROM blob_chunks WHERE rowid IN (SELECT rowid FROM blob_chunks WHERE blob = @blob LIMIT ${DROPPED_AT_ONCE})`);

function lapsed(): Refusal {
  return new Refusal("CONFLICT", "The upload took too long, and its beginning was discarded. Send it again.");
}

/** Returns the blob's id. */
export function appendChunk(tx: Writer, chunk: Chunk): number {
  const { start, bytes } = chunk;
  const now = Date.now();
  requireRoom(tx, bytes.length);
  const blob = chunk.blob ?? tx.insert(insertBlob, { now });
  if (tx.run(growBlob, { blob, start, length: bytes.length, now }) === 0) throw lapsed();
  if (bytes.length > 0) tx.run(insertChunk, { blob, start, bytes });
  return blob;
}

export function findBlob(db: Reader, hash: string): number | undefined {
  return db.get(selectByHash, { hash })?.id;
}

/** Returns the blob with this content: the tenant's own if it has one, or else the upload's, now finished. */
export function finishBlob(tx: Writer, { hash, size, staged, tail }: Upload): number {
  const known = findBlob(tx, hash);
  if (known !== undefined) {
    if (staged !== null) discardUpload(tx, staged);
    return known;
  }
  const blob = appendChunk(tx, { blob: staged, start: size - tail.length, bytes: tail });
  tx.run(setHash, { blob, hash });
  return blob;
}

/** The first bytes of a span that is not empty: as many as one chunk has. */
export function readSpan(db: Reader, span: Span): Uint8Array<ArrayBuffer> {
  const bytes = db.get(selectBytes, span)?.bytes;
  if (!bytes?.length) throw new Refusal("NOT_FOUND", "This file's content is no longer kept.");
  return bytes;
}

const DROP_CHUNKS = jobKind<{ blob: number }>("DROP_CHUNKS");

export const dropChunksJob = handles(DROP_CHUNKS, (tenant, blob, { advance }) =>
  pruneInSlices(tenant, deleteChunks, blob, advance),
);

function dropChunks(tx: Writer, blob: number): void {
  if (tx.run(deleteChunks, { blob }) === DROPPED_AT_ONCE) enqueue(tx, DROP_CHUNKS, { blob });
}

/** Does nothing to an upload that was finished after all. */
export function discardUpload(tx: Writer, blob: number): void {
  if (tx.run(deleteUnfinished, { blob }) > 0) dropChunks(tx, blob);
}

/** Fails on a foreign key if anything still uses the blob. */
export function dropBlob(tx: Writer, blob: number): void {
  tx.run(deleteBlob, { blob });
  dropChunks(tx, blob);
}
