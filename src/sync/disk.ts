import { randomUUID } from "node:crypto";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { open, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { syncToDisk } from "../engine/storage/copy.ts";
import { checkPath, fold, folderOf, foldersAbove, nameOf } from "../files/paths.ts";
import { makeFolders } from "../vault/export/disk.ts";
import { Unreadable } from "../vault/import/source.ts";
import { Outdated } from "./content.ts";
import { OWN_FOLDER } from "./state.ts";
import type { Local, Tree } from "./tree.ts";

/** From the start of the day that names a folder of the trash, so that the day's last file has its 30 days too. */
const TRASH_KEPT_MS = 31 * 86_400_000;
const ON_WINDOWS = process.platform === "win32";
/** Windows would take these for a stream, a device or another name. */
const NOT_ON_WINDOWS = /[<>:"|?*]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/i;

/** Makes the names in a folder durable. Windows can do that only by itself. */
function flush(folder: string): void {
  if (!ON_WINDOWS) syncToDisk(folder);
}

/**
 * Every change to the folder. Each is one rename, straight after a check that the file is still as it was seen,
 * and is durable before the state records it: a file that a power cut undid would pass for an edit.
 */
export class Disk {
  private readonly staging: string;
  private readonly trash: string;

  constructor(private readonly tree: Tree) {
    this.staging = join(tree.top, OWN_FOLDER, "partial");
    this.trash = join(tree.top, OWN_FOLDER, "trash");
  }

  /** Clears away what an interrupted run left, and old trash. */
  tidy(): void {
    rmSync(this.staging, { recursive: true, force: true });
    for (const folder of [this.staging, this.trash]) mkdirSync(folder, { recursive: true });
    for (const day of readdirSync(this.trash))
      if (/^\d{4}-\d\d-\d\d$/.test(day) && Date.now() - Date.parse(day) > TRASH_KEPT_MS)
        rmSync(join(this.trash, day), { recursive: true });
  }

  /** Writes content to a hidden file, for `put`. */
  async stage(content: string | AsyncIterable<Uint8Array>): Promise<string> {
    const staged = join(this.staging, randomUUID());
    const handle = await open(staged, "wx");
    try {
      await writeFile(handle, content);
      await handle.sync();
      return staged;
    } catch (error) {
      rmSync(staged);
      throw error;
    } finally {
      await handle.close();
    }
  }

  /** Puts staged content over a file, or at a path that is free. Returns its path on disk. */
  put(staged: string, hash: string, place: Local | string): string {
    const { tree } = this;
    try {
      const target = typeof place === "string" ? this.free(place) : place.path;
      if (typeof place !== "string") {
        chmodSync(staged, lstatSync(tree.at(target)).mode);
        this.check(place);
      }
      renameSync(staged, tree.at(target));
      flush(tree.at(folderOf(target)));
      const path = tree.spellingOf(target);
      const file = { path, key: fold(path), hash, stamp: "" };
      // Other steps of the round may hold the same object.
      tree.files.set(path, typeof place === "string" ? file : Object.assign(place, file));
      return path;
    } finally {
      rmSync(staged, { force: true });
    }
  }

  /** `file` takes its new path. */
  move(file: Local, to: string): void {
    const { tree } = this;
    const from = file.path;
    this.check(file);
    const target = this.free(to, file);
    renameSync(tree.at(from), tree.at(target));
    flush(tree.at(folderOf(target)));
    const path = tree.spellingOf(target);
    tree.files.delete(from);
    tree.files.set(path, Object.assign(file, { path, key: fold(path), stamp: "" }));
    this.prune(from);
  }

  /** Moves a file to the folder's own trash, which also keeps a write that slips in after the check. */
  discard(file: Local): void {
    const kept = join(this.trash, new Date().toISOString().slice(0, 10), randomUUID().slice(0, 8), file.path);
    this.check(file);
    mkdirSync(dirname(kept), { recursive: true });
    renameSync(this.tree.at(file.path), kept);
    flush(this.tree.at(folderOf(file.path)));
    this.tree.files.delete(file.path);
    this.prune(file.path);
  }

  /** Fails if the file has changed, or if a symbolic link has taken the place of one of its folders. */
  check(file: Local): void {
    if (this.tree.spellingOf(file.path) !== file.path || !this.tree.isCurrent(file)) throw new Outdated();
  }

  /** Makes the folders for a path, and fails if anything but `mover` is there. Returns it as the disk spells it. */
  private free(wanted: string, mover?: Local): string {
    const { tree } = this;
    checkPath(wanted);
    if (ON_WINDOWS && NOT_ON_WINDOWS.test(wanted)) throw new Unreadable("Windows does not allow its name.");
    let folder = "";
    for (const name of wanted.split("/").slice(0, -1)) {
      const decomposed = `${folder}${name.normalize("NFD")}/`;
      folder = tree.folders.has(decomposed) ? decomposed : `${folder}${name}/`;
    }
    const path = folder + nameOf(wanted);
    const isNew = !existsSync(tree.at(folder));
    const obstacle = makeFolders(tree.top, path, new Set());
    if (obstacle) throw new Unreadable(`Here ${JSON.stringify(obstacle)} is a file or a link, not a folder.`);
    if (isNew) for (const above of foldersAbove(path)) flush(dirname(tree.at(above)));
    const there = lstatSync(tree.at(path), { throwIfNoEntry: false });
    if (there?.isDirectory()) throw new Unreadable("Here a folder has its name.");
    if (there && !(there.isFile() && tree.spellingOf(path) === mover?.path)) throw new Outdated();
    return path;
  }

  /** Removes the folders that a file has left empty. */
  private prune(left: string): void {
    for (const folder of foldersAbove(left).reverse()) {
      try {
        rmdirSync(this.tree.at(folder));
      } catch {
        return;
      }
      this.tree.folders.delete(folder);
    }
  }
}
