import { OPERATOR } from "../access/actor.ts";
import { authenticate, type Credential } from "../access/authenticate.ts";
import { appendChunk, dropChunksJob, findBlob } from "../attachments/blobs.ts";
import { collectBlobs } from "../attachments/collect.ts";
import { attachmentReads, attachmentWorks, writeAs } from "../attachments/tasks.ts";
import type { Chunk, Upload } from "../attachments/transfer.ts";
import type { ReadTasks, WorkTasks } from "../engine/program.ts";
import { handles } from "../engine/queue/kinds.ts";
import type { Settings } from "../settings.ts";
import type { Background } from "../tasks/background.ts";
import { exportPage, exportSize } from "./export/page.ts";
import { type Arrival, importBatch } from "./import/batch.ts";
import { IMPORT, type ImportOptions, pruneImports, requireImporter, startImport } from "./import/uploaded.ts";

// A task that takes no credential is the CLI's, and acts as the operator.

export const vaultReads = {
  ...attachmentReads,
  exportPage: (db, after: number) => exportPage(db, OPERATOR, after),
  exportPageAs: (db, { credential, after }: { credential: Credential; after: number }) =>
    exportPage(db, authenticate(db, credential), after),
  exportSizeAs: (db, credential: Credential) => exportSize(db, authenticate(db, credential)),
} satisfies ReadTasks;

export const vaultWorks = {
  ...attachmentWorks,
  appendChunk: (tenant, chunk: Chunk) => tenant.write((tx) => appendChunk(tx, chunk)),
  /** Not a read task, so that an import starts no reader thread. */
  hasContent: async (tenant, hash: string) => tenant.read((db) => findBlob(db, hash)) !== undefined,
  importBatch: (tenant, { batch, dryRun }: { batch: Arrival[]; dryRun: boolean }) =>
    importBatch(tenant, { actor: OPERATOR, dryRun }, batch),
  appendToArchive: (tenant, { credential, chunk }: { credential: Credential; chunk: Chunk }) =>
    writeAs(tenant, credential, (tx, actor) => {
      requireImporter(actor);
      return appendChunk(tx, chunk);
    }),
  startImport: (
    tenant,
    { credential, zip, ...options }: ImportOptions & { credential: Credential; zip: Upload },
  ) => writeAs(tenant, credential, (tx, actor) => startImport(tx, actor, options, zip)),
} satisfies WorkTasks;

const importJob = handles(
  IMPORT,
  async (tenant, { id }, { advance }) => (await import("./import/job.ts")).runImport(tenant, id, advance),
  {
    timeoutMs: 3_600_000,
  },
);

export function vaultBackground(_settings: Settings): Background {
  return { jobs: [importJob, dropChunksJob], upkeep: [pruneImports, collectBlobs] };
}
