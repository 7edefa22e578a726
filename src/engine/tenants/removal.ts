import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { removeDatabase, writeDurably } from "../storage/copy.ts";
import type { ListedTenant } from "./catalog.ts";
import { copiesFolder, litestreamState, tenantFile } from "./folder.ts";

function erasuresFolder(folder: string): string {
  return join(folder, "erasures");
}

function removeTenantFile(folder: string, id: string): void {
  removeDatabase(tenantFile(folder, id));
  rmSync(litestreamState(folder, id), { recursive: true, force: true });
}

/** Moves a closed tenant's file, untouched, and its copies to those of its successor. Returns its new path. */
export function setAside(folder: string, { id, name }: ListedTenant, successor: string): string {
  const copies = copiesFolder(folder, successor);
  if (existsSync(copiesFolder(folder, id))) renameSync(copiesFolder(folder, id), copies);
  mkdirSync(copies, { recursive: true, mode: 0o700 });
  const file = tenantFile(folder, id);
  const aside = join(copies, `${name}-${id}.db`);
  renameSync(file, aside);
  if (existsSync(`${file}-wal`)) renameSync(`${file}-wal`, `${aside}-wal`);
  removeTenantFile(folder, id);
  return aside;
}

/** The note of the erasure comes first: without it, a replica would bring the missing file back. */
export function eraseFiles(folder: string, { id, replaces }: ListedTenant): void {
  mkdirSync(erasuresFolder(folder), { recursive: true });
  writeDurably(join(erasuresFolder(folder), `${id}.json`), JSON.stringify([id, ...replaces]));
  rmSync(copiesFolder(folder, id), { recursive: true, force: true });
  removeTenantFile(folder, id);
}

/** An erased tenant that a replica may still hold. */
export interface Erasure {
  /** All the ids that it has had, its last one first. */
  ids: [string, ...string[]];
  done(): void;
}

export function pendingErasures(folder: string): Erasure[] {
  const notes = existsSync(erasuresFolder(folder)) ? readdirSync(erasuresFolder(folder)) : [];
  return notes
    .filter((note) => note.endsWith(".json"))
    .map((note) => join(erasuresFolder(folder), note))
    .map((file) => ({
      ids: JSON.parse(readFileSync(file, "utf8")),
      done: () => rmSync(file, { force: true }),
    }));
}
