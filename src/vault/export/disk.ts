import { randomUUID } from "node:crypto";
import {
  closeSync,
  createReadStream,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { measure } from "../../attachments/transfer.ts";
import { codeOf, Refusal } from "../../engine/errors.ts";
import { foldersAbove } from "../../files/paths.ts";
import type { Result } from "../import/batch.ts";
import type { ExportedFile } from "./files.ts";

export type Written = Omit<Result, "position">;

/** What the file system refuses for one name, where the next file may well succeed. */
const REFUSED_NAMES = ["EACCES", "EILSEQ", "EINVAL", "ENAMETOOLONG", "EPERM"];

/** The file appears whole or not at all. One left half written by a crash is hidden, so no import takes it. */
async function writeWhole(target: string, content: AsyncIterable<Uint8Array>, modified: Date): Promise<void> {
  const partial = join(dirname(target), `.carrel-${randomUUID()}`);
  const descriptor = openSync(partial, "wx");
  try {
    try {
      for await (const piece of content) writeFileSync(descriptor, piece);
    } finally {
      closeSync(descriptor);
    }
    utimesSync(partial, modified, modified);
    renameSync(partial, target);
  } catch (error) {
    rmSync(partial, { force: true });
    throw error;
  }
}

function makeTop(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    if (!["EEXIST", "ENOTDIR"].includes(codeOf(error))) throw error;
    throw new Refusal("BAD_INPUT", `${JSON.stringify(folder)} is a file, or lies inside one.`);
  }
}

/** Makes the folders above a path. Returns the first that is something else: a link could lead out of `top`. */
export function makeFolders(top: string, path: string, made: Set<string>): string | undefined {
  for (const folder of foldersAbove(path).map((above) => above.slice(0, -1))) {
    if (made.has(folder)) continue;
    const stats = lstatSync(join(top, folder), { throwIfNoEntry: false });
    if (!stats) mkdirSync(join(top, folder));
    else if (!stats.isDirectory()) return folder;
    made.add(folder);
  }
  return undefined;
}

/** Writes each file below `top`, and deletes nothing. */
export async function* writeFolder(
  files: AsyncIterable<ExportedFile>,
  top: string,
  overwrite: boolean,
): AsyncGenerator<Written> {
  const made = new Set<string>();

  async function write({ path, size, modified, read }: ExportedFile): Promise<Written> {
    const skip = (reason: string): Written => ({ path, outcome: "skipped", reason });
    try {
      const obstacle = makeFolders(top, path, made);
      if (obstacle) return skip(`${JSON.stringify(obstacle)} is a file or a symbolic link, not a folder.`);
      const target = join(top, path);
      const there = lstatSync(target, { throwIfNoEntry: false });
      if (there && !there.isFile()) return skip("A folder or a symbolic link has its name.");
      if (
        there?.size === size &&
        (await measure(createReadStream(target))).hash === (await measure(read())).hash
      ) {
        return { path, outcome: "unchanged", reason: null };
      }
      if (there && !overwrite) return skip("A different file is there. Pass --overwrite to replace it.");
      await writeWhole(target, read(), modified);
      return { path, outcome: there ? "changed" : "created", reason: null };
    } catch (error) {
      if (!REFUSED_NAMES.includes(codeOf(error))) throw error;
      return skip(`It cannot be written there (${codeOf(error)}).`);
    }
  }

  makeTop(top);
  for await (const file of files) yield await write(file);
}

/** Yields nothing until the zip is in place. */
export async function* writeZip(
  files: AsyncIterable<ExportedFile>,
  target: string,
  overwrite: boolean,
): AsyncGenerator<Written> {
  makeTop(dirname(target));
  const there = lstatSync(target, { throwIfNoEntry: false });
  if (there?.isDirectory()) throw new Refusal("CONFLICT", `${JSON.stringify(target)} is a folder.`);
  if (there && !overwrite) {
    throw new Refusal("CONFLICT", `${JSON.stringify(target)} exists. Pass --overwrite to replace it.`);
  }
  const written: Written[] = [];
  async function* noting(): AsyncGenerator<ExportedFile> {
    for await (const file of files) {
      written.push({ path: file.path, outcome: "created", reason: null });
      yield file;
    }
  }
  const { zipOf } = await import("./zip.ts");
  await writeWhole(target, zipOf(noting()), new Date());
  yield* written;
}
