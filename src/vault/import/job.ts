import { OPERATOR } from "../../access/actor.ts";
import { appendChunk, discardUpload, findBlob } from "../../attachments/blobs.ts";
import type { Outside, Writer } from "../../engine/capabilities.ts";
import { Refusal, type RefusalCode } from "../../engine/errors.ts";
import { GiveUp } from "../../engine/queue/kinds.ts";
import { command, query } from "../../engine/sql.ts";
import { importBatch, type Result } from "./batch.ts";
import { feedImport } from "./feed.ts";
import { planImport } from "./plan.ts";
import { endImport, findImport, type VaultImport } from "./uploaded.ts";
import { openZip } from "./zip.ts";
import { BlobReader } from "./zip-reader.ts";

const selectSize = query<{ blob: number }, { size: number }>("SELECT size FROM blobs WHERE id = @blob");
const selectDone = query<{ id: number }, { position: number }>(
  "SELECT position FROM import_results WHERE import = @id",
);
const setListing = command<{ id: number; root: string; total: number }>(
  "UPDATE imports SET root = @root, total = @total WHERE id = @id",
);
const insertResult = command<Result & { id: number }>(`
  INSERT OR IGNORE INTO import_results (import, position, outcome, path, reason)
  VALUES (@id, @position, @outcome, @path, @reason)`);

/** Another attempt would meet the same refusal, so the import ends there. */
const FINAL: RefusalCode[] = ["BAD_INPUT", "NOT_FOUND", "TOO_LARGE", "OVER_QUOTA"];

/** Imports the files of an uploaded zip that have no result yet. */
export async function runImport(tenant: Outside, id: number, advance: () => Promise<void>): Promise<void> {
  const entry = tenant.read((db) => findImport(db, OPERATOR, id));
  if (!entry || entry.error !== null) throw new GiveUp(entry?.error ?? "The archive is no longer kept.");
  if (entry.archive === null) return;

  try {
    await importArchive(tenant, entry, entry.archive, advance);
  } catch (error) {
    if (!(error instanceof Refusal) || !FINAL.includes(error.code)) throw error;
    await tenant.write((tx) => endImport(tx, entry, error.message));
    throw new GiveUp(error.message);
  }
}

async function importArchive(
  tenant: Outside,
  entry: VaultImport,
  blob: number,
  advance: () => Promise<void>,
): Promise<void> {
  const { id } = entry;
  const { size } = tenant.read((db) => db.one(selectSize, { blob }));
  const source = await openZip(new BlobReader(tenant, blob, size), entry.root);
  const steps = await planImport(source.entries);
  await tenant.write((tx) => tx.run(setListing, { id, root: source.root, total: steps.length }));
  const done = new Set(tenant.read((db) => db.all(selectDone, { id })).map(({ position }) => position));
  const importing = {
    // Only an admin can have started it.
    actor: { ...OPERATOR, name: entry.author },
    dryRun: entry.dryRun === 1,
    record(tx: Writer, results: Result[]): void {
      for (const result of results) tx.run(insertResult, { id, ...result });
    },
  };
  await feedImport(
    steps.filter(({ position }) => !done.has(position)),
    {
      dryRun: importing.dryRun,
      append: (chunk) => tenant.write((tx) => appendChunk(tx, chunk)),
      discard: (blob) => tenant.write((tx) => discardUpload(tx, blob)),
      hasContent: async (hash) => tenant.read((db) => findBlob(db, hash)) !== undefined,
      save: (batch) => importBatch(tenant, importing, batch).then(() => advance()),
    },
  );
  await tenant.write((tx) => endImport(tx, entry, null));
}
