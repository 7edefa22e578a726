import { encodePath, withoutMd } from "./paths.ts";

// Each sort of thing has a prefix of its own, so no name can collide with another or with a route.
// The browser uses this file too.

export function urlOf({ kind, path }: { kind: "note" | "attachment"; path: string }): string {
  return kind === "note" ? noteUrlIn("wiki", path) : `/files/${encodePath(path)}`;
}

/** Takes a folder with its closing slash, or "" for the top. */
export function folderUrl(folder: string): string {
  return `/wiki/${encodePath(folder)}`;
}

export function tagUrl(tag: string): string {
  return `/tags/${encodePath(tag)}`;
}

/** A note's address in a section of the pages, such as `edit` or `history`. */
export function noteUrlIn(section: string, path: string): string {
  return `/${section}/${encodePath(withoutMd(path))}`;
}
