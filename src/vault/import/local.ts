import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../engine/errors.ts";
import type { Operator } from "../../operator/operator.ts";
import type { Result } from "./batch.ts";
import { feedImport } from "./feed.ts";
import { openFolder } from "./folder.ts";
import { planImport } from "./plan.ts";
import type { Source } from "./source.ts";

export interface LocalImport {
  path: string;
  root: string | null;
  dryRun: boolean;
  /** Carrel's data folder, which may lie inside the vault. */
  data: string;
  progress(done: number, total: number): void;
}

async function openPath({ path, root, data }: LocalImport): Promise<Source> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) return (await import("./zip.ts")).openZip(path, root);
  const folder = join(path, root ?? "");
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    return openFolder(folder, realpathSync(data));
  throw new Refusal("NOT_FOUND", `There is no folder or zip at ${JSON.stringify(folder)}.`);
}

/** Imports a folder or zip that this process can read. The results are in order of position. */
export async function importLocal(
  operator: Operator,
  tenant: string,
  request: LocalImport,
): Promise<{ root: string; results: Result[] }> {
  const { dryRun, progress } = request;
  // An unknown tenant is refused before the listing, and also when there is nothing to import.
  await operator.work(tenant, "importBatch", { batch: [], dryRun });
  const source = await openPath(request);
  try {
    const steps = await planImport(source.entries);
    const results: Result[] = [];
    progress(0, steps.length);
    await feedImport(steps, {
      dryRun,
      append: (chunk) => operator.work(tenant, "appendChunk", chunk),
      discard: (blob) => operator.work(tenant, "discardUpload", blob),
      hasContent: (hash) => operator.work(tenant, "hasContent", hash),
      async save(batch) {
        results.push(...(await operator.work(tenant, "importBatch", { batch, dryRun })));
        progress(results.length, steps.length);
      },
    });
    return { root: source.root, results: results.sort((a, b) => a.position - b.position) };
  } finally {
    source.close();
  }
}
