import { html } from "hono/html";
import { type Actor, hasRole } from "../../access/actor.ts";
import { levelIn, WRITE } from "../../access/readable.ts";
import { type FormerAttachment, listDeleted } from "../../attachments/former.ts";
import type { Reader } from "../../engine/capabilities.ts";
import { rowIdIn } from "../../engine/row-id.ts";
import { withoutMd } from "../../files/paths.ts";
import { contentAt } from "../../history/revisions.ts";
import { findTrashed, listTrash, type TrashedNote } from "../../history/trash.ts";
import type { Html } from "../layout.ts";
import { moment, numberIn, pagedList, type Route, type View } from "../views/view.ts";
import { formerRow } from "./attachment.ts";
import { actionButton } from "./buttons.ts";
import { sourceText } from "./history.ts";

const LISTED = 50;

function buttons(actor: Actor, note: TrashedNote): Html {
  return html`<div class="actions">${levelIn(actor.sight, note.zone) === WRITE && actionButton("restore-note", "Restore", note)}${hasRole(actor, "admin") && actionButton("erase-note", "Erase", note, "danger")}</div>`;
}

function heading(shown: "notes" | "attachments", action: Html | false = false): Html {
  const tab = (name: typeof shown, url: string, label: string): Html =>
    html`<a href="${url}"${name === shown && html` aria-current="page"`}>${label}</a>`;
  return html`<div class="row spread titled"><h1>Trash</h1>${action}</div><nav class="tabs" aria-label="Kind of file">${tab("notes", "/trash", "Notes")}${tab("attachments", "/trash/attachments", "Attachments")}</nav>`;
}

function deletion({ deletedBy, deletedAt }: TrashedNote): Html {
  return html`<bdi>${deletedBy}</bdi>, ${moment(deletedAt)}`;
}

function listView(db: Reader, actor: Actor, before: number): View {
  const notes = listTrash(db, actor, before, LISTED + 1);
  const row = (note: TrashedNote): Html =>
    html`<li><div><a class="title" href="/trash/${note.id}"><bdi>${withoutMd(note.path)}</bdi></a><small class="hint">Deleted by ${deletion(note)}</small></div>${buttons(actor, note)}</li>`;
  const emptying =
    notes.length > 0 &&
    hasRole(actor, "admin") &&
    html`<button type="button" class="danger" data-action="empty-trash">Empty the trash</button>`;
  const list =
    notes.length > 0
      ? html`<p class="muted">A deleted note keeps its history and comments, and stays here until an admin erases it.</p>${pagedList(notes, LISTED, row, ({ place }) => ({ before: String(place) }), "items")}`
      : html`<p class="empty">The trash is empty. A note that you delete comes here, and can be restored.</p>`;
  return {
    title: "Trash",
    scripts: ["history"],
    content: html`${heading("notes", emptying)}${list}`,
  };
}

function attachmentsView(db: Reader, actor: Actor, before: number): View {
  const files = listDeleted(db, actor, { before, limit: LISTED + 1 });
  const row = (file: FormerAttachment): Html => formerRow(db, actor, file, file.path);
  const list =
    files.length > 0
      ? pagedList(files, LISTED, row, ({ id }) => ({ before: String(id) }), "items")
      : html`<p class="empty">An attachment that you delete comes here, and can be restored for 30 days.</p>`;
  return { title: "Trash", scripts: ["history"], content: html`${heading("attachments")}${list}` };
}

function noteView(db: Reader, actor: Actor, note: TrashedNote): View {
  return {
    title: `${note.title} (deleted)`,
    scripts: ["history"],
    content: html`<div class="page-head"><nav class="crumbs" aria-label="Breadcrumbs"><a href="/trash">Trash</a></nav>${buttons(actor, note)}</div><h1><bdi>${note.title}</bdi></h1><p class="notice warning"><bdi>${withoutMd(note.path)}</bdi> is in the trash. It was deleted by ${deletion(note)}.</p>${sourceText(contentAt(db, actor, note, note.version))}`,
  };
}

export const trashRoute: Route = (db, actor, id, params) => {
  const before = numberIn(params, "before") ?? Number.MAX_SAFE_INTEGER;
  if (id === "") return listView(db, actor, before);
  if (id === "attachments") return attachmentsView(db, actor, before);
  const note = findTrashed(db, actor, rowIdIn(id));
  return note && noteView(db, actor, note);
};
