import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type Database from "better-sqlite3";
import { patiently } from "../threads/pulse.ts";

export function syncToDisk(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Gives a finished file, which no connection has open, its name. After a crash it is there whole or not at all. */
export function putInPlace(finished: string, file: string): void {
  syncToDisk(finished);
  renameSync(finished, file);
  syncToDisk(dirname(file));
}

export function writeDurably(file: string, text: string): void {
  writeFileSync(`${file}.partial`, text, { mode: 0o600 });
  putInPlace(`${file}.partial`, file);
}

/** With the files that SQLite keeps beside it. It need not exist. */
export function removeDatabase(file: string): void {
  for (const end of ["", "-wal", "-shm"]) rmSync(file + end, { force: true });
}

/** Writes one snapshot of the database as a single file, which only its owner can read. */
export function copyDatabase(db: Database.Database, file: string): void {
  const partial = `${file}.partial`;
  try {
    writeFileSync(partial, "", { mode: 0o600 });
    patiently(() => {
      db.prepare("VACUUM INTO ?").run(partial);
      putInPlace(partial, file);
    });
  } finally {
    rmSync(partial, { force: true });
  }
}
