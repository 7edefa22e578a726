import { html } from "hono/html";
import { type Actor, mayWriteAnywhere, requireRole, requireWrite } from "../../access/actor.ts";
import { Refusal } from "../../engine/errors.ts";
import { findMoved } from "../../files/files.ts";
import { checkPath, nameOf } from "../../files/paths.ts";
import { noteUrlIn } from "../../files/urls.ts";
import { findNote } from "../../notes/read.ts";
import { type Route, redirect, type View } from "../views/view.ts";

/** Whose unsaved texts a page may show. A browser can be shared. */
export function draftOwner(actor: Actor): string {
  return String(actor.user ?? actor.id);
}

/** `path` is a note's, or for a note without a name its folder's. */
function editorView(actor: Actor, title: string, path: string): View {
  return {
    title,
    frame: "full",
    place: path,
    scripts: ["editor"],
    inlineStyles: true,
    content: html`<div id="editor" data-path="${path}" data-owner="${draftOwner(actor)}"></div><noscript><p class="notice">The editor needs JavaScript.</p></noscript>`,
  };
}

/** The note need not exist. */
export const editRoute: Route = (db, actor, name) => {
  if (name === "" || name.endsWith("/")) return redirect(`/new?folder=${encodeURIComponent(name)}`);
  requireRole(actor, "viewer", "edit a note");
  const path = checkPath(`${name}.md`);
  const note = findNote(db, actor, path);
  const moved = note ? undefined : findMoved(db, actor, path);
  if (moved?.kind === "note") return redirect(noteUrlIn("edit", moved.path));
  requireWrite(db, actor, path);
  return editorView(actor, `${note ? "Edit" : "Create"} ${note?.title ?? nameOf(name)}`, note?.path ?? path);
};

export const newRoute: Route = (_db, actor, rest, params) => {
  if (rest !== "") return undefined;
  requireRole(actor, "viewer", "write a note");
  if (!mayWriteAnywhere(actor))
    throw new Refusal("FORBIDDEN", "You may read this wiki, but not write in it. An admin can change that.");
  const folder = params.get("folder")?.replace(/\/$/, "");
  return editorView(actor, "New note", folder ? `${checkPath(folder)}/` : "");
};
