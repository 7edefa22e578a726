import { Refusal } from "../engine/errors.ts";

export const MAX_PATH_BYTES = 1024;
const MAX_SEGMENT_BYTES = 255;

/**
 * The form in which two names count as the same: Unicode form and letter case are ignored. As in Obsidian, a
 * no-break space is a space: macOS puts one in each screenshot's name, and the link has a plain one.
 */
export function fold(text: string): string {
  if (!/[\x80-\uffff]/.test(text)) return text.toLowerCase();
  return text
    .toLowerCase()
    .normalize("NFC")
    .replaceAll("ς", "σ")
    .replace(/[\u00a0\u202f]/g, " ");
}

/** The path's folder with its closing slash, or "" at the top. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** The path's folder without its closing slash. */
export function parentOf(path: string): string {
  return folderOf(path).slice(0, -1);
}

/** A folder that a caller asks to list, which they may write with a slash in front. */
export function fromTop(folder: string): string {
  return folder.replace(/^\//, "");
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function isNotePath(path: string): boolean {
  return /\.md$/i.test(path);
}

export function withoutMd(path: string): string {
  return isNotePath(path) ? path.slice(0, -3) : path;
}

export function encodePath(path: string): string {
  return path.toWellFormed().split("/").map(encodeURIComponent).join("/");
}

/** The folders that hold a path, outermost first and without the top: `a/`, `a/b/`. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index + 1));
}

/** The bounds of the keys inside a folder, for `key >= @low AND key < @high`. */
export interface KeyRange {
  low: string;
  high: string;
}

/** Takes a folder with or without its closing slash; "" is the whole wiki. */
export function rangeOf(folder: string): KeyRange {
  const key = fold(folder).replace(/\/$/, "");
  // "0" is the character after "/".
  return key === "" ? { low: "", high: "\u{10FFFF}\u{10FFFF}" } : { low: `${key}/`, high: `${key}0` };
}

/** Without `Buffer`, since the browser uses this file too. A UTF-16 unit takes three bytes at most. */
function exceeds(text: string, bytes: number): boolean {
  return text.length * 3 > bytes && new TextEncoder().encode(text).length > bytes;
}

function faultIn(path: string): string | undefined {
  if (path === "") return "it is empty";
  if (!path.isWellFormed()) return "it is not valid Unicode";
  if (/\p{Cc}/u.test(path)) return "it holds a control character";
  if (path.includes("\\")) return "it holds a backslash; folders are separated by /";
  if (path.startsWith("/")) return "it starts with /; paths are relative to the top of the wiki";
  for (const segment of path.split("/")) {
    if (segment === "") return "it has an empty folder or file name";
    if (segment.startsWith(".")) return "a name starts with a dot, which marks hidden files";
    if (exceeds(segment, MAX_SEGMENT_BYTES)) return `a name is over ${MAX_SEGMENT_BYTES} bytes`;
  }
  return undefined;
}

/** The path of a file or folder in NFC, or a refusal if a vault on disk could not hold it. */
export function checkPath(written: string): string {
  const path = written.normalize("NFC");
  if (exceeds(path, MAX_PATH_BYTES)) {
    throw new Refusal("TOO_LARGE", `A path can be at most ${MAX_PATH_BYTES} bytes long.`);
  }
  const fault = faultIn(path);
  if (fault) throw new Refusal("BAD_INPUT", `${JSON.stringify(path)} is not a valid path: ${fault}.`);
  return path;
}

export function checkNotePath(written: string): string {
  const path = checkPath(written);
  if (!isNotePath(path)) {
    throw new Refusal(
      "BAD_INPUT",
      `A note's path ends in .md: did you mean ${JSON.stringify(`${path}.md`)}?`,
    );
  }
  return path;
}

/** A path in the folder `from`, as it would be in the folder `to`. Both have their closing slash, or are "". */
export function rebase(path: string, from: string, to: string): string {
  return to + path.split("/").slice(foldersAbove(from).length).join("/");
}
