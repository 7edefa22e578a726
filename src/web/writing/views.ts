import { html } from "hono/html";
import { mayWriteAt } from "../../access/actor.ts";
import { countThreads } from "../../comments/read.ts";
import { noteUrlIn } from "../../files/urls.ts";
import type { FolderTools, NoteTools } from "../views/tools.ts";
import type { Route } from "../views/view.ts";
import { attachmentRoute } from "./attachment.ts";
import { moreActions } from "./buttons.ts";
import { draftOwner, editRoute, newRoute } from "./editor.ts";
import { historyRoute } from "./history.ts";
import { trashRoute } from "./trash.ts";

export const writingRoutes: Record<string, Route> = {
  edit: editRoute,
  new: newRoute,
  history: historyRoute,
  trash: trashRoute,
  attachment: attachmentRoute,
};

export const writingNoteTools: NoteTools = (db, actor, note) => {
  const history = html`<a class="button" href="${noteUrlIn("history", note.path)}">History</a>`;
  const menu = moreActions(note, { "move-note": "Rename or move…", "delete-note": "Delete…" });
  const actions = mayWriteAt(db, actor, note.path)
    ? html`${history}<a class="button primary" href="${noteUrlIn("edit", note.path)}" aria-keyshortcuts="e" data-id="${note.id}" data-owner="${draftOwner(actor)}">Edit</a>${menu}`
    : history;
  return {
    actions,
    below: html`<section class="comments" data-threads="${countThreads(db, actor, note, null)}" data-id="${note.id}" data-owner="${draftOwner(actor)}"><h2>Comments</h2><div class="stack"><button type="button">Add a comment</button></div></section>`,
    scripts: ["writing"],
  };
};

export const writingFolderTools: FolderTools = (db, actor, folder) => {
  if (folder === "" || !mayWriteAt(db, actor, folder)) return {};
  const menu = moreActions({ path: folder.slice(0, -1) }, { "move-folder": "Rename or move…" });
  return {
    actions: html`<a class="button" href="/new?folder=${encodeURIComponent(folder)}">New note here</a>${menu}`,
    scripts: ["writing"],
  };
};
