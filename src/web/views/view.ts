import { html } from "hono/html";
import type { Actor } from "../../access/actor.ts";
import type { Reader } from "../../engine/capabilities.ts";
import type { FileRow } from "../../files/files.ts";
import { folderOf, foldersAbove, nameOf } from "../../files/paths.ts";
import { folderUrl, urlOf } from "../../files/urls.ts";
import type { Html } from "../layout.ts";

export interface View {
  title: string;
  content: Html;
  /** Files of `client/entries`, without their extensions. The styles that they import come with them. */
  scripts?: string[];
  /** A column of text by default. `wide` fills the space beside the sidebar, `full` the window, and `narrow` is a lone form. */
  frame?: "text" | "wide" | "full" | "narrow";
  /** Allows `<style>` elements, which CodeMirror and Mermaid make. */
  inlineStyles?: boolean;
  head?: Html;
  /** Beside a column of text, where there is room. */
  aside?: Html | undefined;
  status?: number;
  location?: string;
  /** The note that the page shows. */
  note?: FileRow;
  /** The note's or folder's path that the tree opens at. A folder's has its closing slash. */
  place?: string;
  /** What makes the page stale. Without it the page is not cached. */
  topics?: string[];
}

/**
 * Answers an address whose first part is the route's key. `path` is the rest, decoded. Undefined means not found,
 * an UNAUTHENTICATED refusal leads to the sign-in page, and FORBIDDEN is shown with its message.
 */
export type Route = (db: Reader, actor: Actor, path: string, params: URLSearchParams) => View | undefined;

/** What a feature adds to a member's page of a note or a folder. */
export interface Tools {
  /** Buttons, beside the breadcrumbs. */
  actions?: Html;
  /** After the content. */
  below?: Html;
  scripts?: string[];
}

export function redirect(location: string): View {
  return { status: 302, location, title: "Moved", content: html`<a href="${location}">Moved</a>` };
}

export function signInUrl(next: string): string {
  return `/sign-in?next=${encodeURIComponent(next)}`;
}

export function folderName(folder: string): string {
  return nameOf(folder.slice(0, -1));
}

/** The folders that hold a path. */
export function breadcrumbs(path: string): Html {
  const links = foldersAbove(path).map(
    (folder) => html`<a href="${folderUrl(folder)}" dir="auto">${folderName(folder)}</a>`,
  );
  return html`<nav class="crumbs" aria-label="Breadcrumbs"><a href="/wiki/">All notes</a>${links}</nav>`;
}

/** The day in UTC, which the page's script changes to the reader's own time. */
export function moment(at: number): Html {
  const time = new Date(at).toISOString();
  return html`<time class="moment" datetime="${time}">${time.slice(0, 10)}</time>`;
}

/** A note in a list, with its folder unless that is `here`. */
export function entry(note: FileRow, context?: Html | string, here = ""): Html {
  const folder = folderOf(note.path);
  return html`<li><a href="${urlOf(note)}" dir="auto">${note.title}</a>${folder !== here && folder !== "" && html` <small dir="auto">${folder.slice(0, -1)}</small>`}${context && html`<p dir="auto">${context}</p>`}</li>`;
}

/** Shows the first `size` items, and a link to the rest if one more was fetched. */
export function pagedList<Item>(
  items: Item[],
  size: number,
  show: (item: Item, place: number) => Html,
  next: (last: Item) => Record<string, string>,
  style = "entries",
): Html {
  const last = items.length > size ? items[size - 1] : undefined;
  const more =
    last !== undefined &&
    html`<p><a class="button" href="?${String(new URLSearchParams(next(last)))}" rel="next">Show more</a></p>`;
  return html`<ul class="${style}">${items.slice(0, size).map(show)}</ul>${more}`;
}

/** Undefined unless the parameter is a whole number. */
export function numberIn(params: URLSearchParams, name: string): number | undefined {
  const text = params.get(name) ?? "";
  return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}
