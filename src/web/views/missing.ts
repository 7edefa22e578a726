import { posix } from "node:path";
import { html } from "hono/html";
import { type Actor, mayWriteAnywhere, mayWriteAt } from "../../access/actor.ts";
import type { Reader } from "../../engine/capabilities.ts";
import { Refusal } from "../../engine/errors.ts";
import type { FileRow } from "../../files/files.ts";
import { checkPath, fold, folderOf, nameOf, withoutMd } from "../../files/paths.ts";
import { noteUrlIn } from "../../files/urls.ts";
import { noteLinks, type OutgoingLink } from "../../links/outgoing.ts";
import { escapeHtml } from "../../markdown/parser.ts";
import { signInUrl, type View } from "./view.ts";

const MOST_OFFERS = 200;
const MISSING_LINK =
  /<span class="missing-link" data-target="([^"]*)">((?:[^<]|<(?!\/?span)){0,2000})<\/span>/g;

/** The editor's address for a new note, if the name is valid and the actor may write there. */
function creationUrl(db: Reader, actor: Actor, name: string): string | undefined {
  try {
    const path = checkPath(`${withoutMd(name)}.md`);
    return mayWriteAt(db, actor, path) ? noteUrlIn("edit", path) : undefined;
  } catch (error) {
    if (error instanceof Refusal && ["BAD_INPUT", "TOO_LARGE"].includes(error.code)) return undefined;
    throw error;
  }
}

/** Where a note must be for the link to lead to it. A bare name goes beside the note that links to it. */
function placeFor({ style, written }: OutgoingLink, from: string): string {
  const fromTop = written.startsWith("/") || (style === "wiki" && /^[^.].*\//.test(written));
  return posix.join("/", fromTop ? "" : folderOf(from), written).slice(1);
}

/** Turns the links to missing notes in a rendered note into offers to write them. */
export function withOffers(db: Reader, actor: Actor, note: FileRow, rendered: string): string {
  if (!mayWriteAnywhere(actor) || !rendered.includes('class="missing-link"')) return rendered;
  const urls = new Map(
    noteLinks(db, actor, note.id)
      .filter(({ file }) => !file)
      .slice(0, MOST_OFFERS)
      .map((link) => [
        fold(withoutMd(escapeHtml(link.written))),
        creationUrl(db, actor, placeFor(link, note.path)),
      ]),
  );
  return rendered.replace(MISSING_LINK, (span, target: string, text: string) => {
    const url = urls.get(fold(withoutMd(target)));
    return url
      ? `<a class="missing-link" href="${escapeHtml(url)}" title="Create this note">${text}</a>`
      : span;
  });
}

/** The same for a page that is absent and for one that is private. `name` is set if a note could have the address. */
export function notFoundView(db: Reader, actor: Actor, address: string, name = ""): View {
  const url = name && creationUrl(db, actor, name);
  const search = html`<a class="button" href="/search?q=${encodeURIComponent(nameOf(name))}">Search</a>`;
  const content = url
    ? html`<h1><bdi>${nameOf(name)}</bdi></h1><p>This note has not been written yet.</p><p class="row"><a class="button primary" href="${url}">Create it</a>${search}</p>`
    : html`<h1>Not found</h1><p>There is no page here, or it is private.</p><p class="row">${actor.role === null && html`<a class="button primary" href="${signInUrl(address)}">Sign in</a>`}${search}</p>`;
  return { status: 404, title: "Not found", content };
}
