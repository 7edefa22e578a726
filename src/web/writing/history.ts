import { html } from "hono/html";
import { type Actor, mayWriteAt, requireRole } from "../../access/actor.ts";
import type { Reader } from "../../engine/capabilities.ts";
import { type FileRow, findMoved } from "../../files/files.ts";
import { noteUrlIn, urlOf } from "../../files/urls.ts";
import { diffTexts } from "../../history/diff.ts";
import { contentAt, findRevision, listRevisions, type Revision } from "../../history/revisions.ts";
import { findNote } from "../../notes/read.ts";
import type { Html } from "../layout.ts";
import { breadcrumbs, moment, numberIn, type Route, redirect } from "../views/view.ts";
import { diffTable } from "./diff.ts";

const LISTED = 30;

/** A version, and the one that it is compared with. */
interface Shown {
  revision: Revision;
  from: number;
}

export function sourceText(content: string): Html {
  return content === ""
    ? html`<p class="empty">The note is empty.</p>`
    : html`<pre class="markdown" dir="auto">\n${content}</pre>`;
}

/** The page of versions that holds the shown one. */
function versionList(db: Reader, actor: Actor, note: FileRow, shown: number): Html {
  const newest = note.version - Math.floor((note.version - shown) / LISTED) * LISTED;
  const links = listRevisions(db, actor, note, newest + 1, LISTED).map(
    ({ version, at, author }) =>
      html`<a href="?version=${version}" aria-current="${String(version === shown)}"><b>Version ${version}</b> <small>${moment(at)}</small> <small><bdi>${author}</bdi></small></a>`,
  );
  const newer =
    newest < note.version && html`<a class="more" href="?version=${newest + 1}">Newer versions</a>`;
  const older =
    newest > LISTED && html`<a class="more" href="?version=${newest - LISTED}">Older versions</a>`;
  return html`<nav class="versions" aria-label="Versions">${newer}${links}${older}</nav>`;
}

function changes(db: Reader, actor: Actor, { revision: { note, version }, from }: Shown, skip: number): Html {
  const [before = "", after = ""] = [from, version].map((each) => contentAt(db, actor, note, each));
  // Line endings cannot be seen, and a change of them would hide every other change.
  const diff = diffTexts(comparable(before), comparable(after));
  const compare = html`<form class="row compare"><input type="hidden" name="version" value="${version}"><label>Compared with version <input type="number" name="from" value="${from}" min="0" max="${note.version}" required></label><button>Compare</button><span class="row"><span class="badge success">${diff.added} added</span><span class="badge error">${diff.removed} removed</span></span></form>`;
  if (diff.added + diff.removed > 0)
    return html`${compare}${diffTable(diff, skip, (next) => `?version=${version}&from=${from}&skip=${next}`)}`;
  const same =
    before === after ? "The two texts are the same." : "Only line endings or the byte order mark differ.";
  return html`${compare}<p class="empty">${same}</p>`;
}

function comparable(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?|(?<=[^\r\n])$/g, "\n");
}

function details(db: Reader, actor: Actor, note: FileRow, shown: Shown, params: URLSearchParams): Html {
  const { version, at, author } = shown.revision;
  const asText = params.has("text");
  const action =
    version === note.version
      ? html`<span class="badge">Current</span>`
      : mayWriteAt(db, actor, note.path) &&
        html`<button type="button" class="primary" data-action="restore-version" data-id="${note.id}" data-path="${note.path}" data-version="${version}" data-base="${note.version}">Restore this version</button>`;
  const tab = (label: string, query: string, current: boolean): Html =>
    html`<a href="?version=${version}&from=${shown.from}${query}"${current && html` aria-current="page"`}>${label}</a>`;
  const body = asText
    ? sourceText(contentAt(db, actor, note, version))
    : changes(db, actor, shown, numberIn(params, "skip") ?? 0);
  return html`<section><header class="row spread"><div><h2>Version ${version}</h2><small>Saved by <bdi>${author}</bdi>, ${moment(at)}</small></div>${action}</header><nav class="tabs" aria-label="View">${tab("Changes", "", !asText)}${tab("Whole text", "&text", asText)}</nav>${body}</section>`;
}

export const historyRoute: Route = (db, actor, name, params) => {
  requireRole(actor, "viewer", "read a note's history");
  const note = findNote(db, actor, `${name}.md`);
  if (!note) {
    const moved = findMoved(db, actor, `${name}.md`);
    return moved && redirect(`${noteUrlIn("history", moved.path)}?${params}`);
  }
  const revision = findRevision(db, actor, note, numberIn(params, "version") ?? note.version);
  if (!revision) return undefined;
  const from = numberIn(params, "from") ?? revision.version - 1;
  if (from > note.version) return undefined;
  return {
    title: `History of ${note.title}`,
    frame: "wide",
    place: note.path,
    scripts: ["history"],
    content: html`<div class="page-head">${breadcrumbs(note.path)}<div class="actions"><a class="button" href="${urlOf(note)}">Back to the note</a></div></div><h1>History of <bdi>${note.title}</bdi></h1><div class="history">${versionList(db, actor, note, revision.version)}${details(db, actor, note, { revision, from }, params)}</div>`,
  };
};
