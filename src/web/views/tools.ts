import { html } from "hono/html";
import type { Actor } from "../../access/actor.ts";
import type { Reader } from "../../engine/capabilities.ts";
import type { FileRow } from "../../files/files.ts";
import { adminNoteTools, shareButton } from "../admin/views.ts";
import { liveNoteTools } from "../live/views.ts";
import { writingFolderTools, writingNoteTools } from "../writing/views.ts";
import type { Tools } from "./view.ts";

export type NoteTools = (db: Reader, actor: Actor, note: FileRow) => Tools;
/** The folder has its closing slash, or is "" for the top. */
export type FolderTools = (db: Reader, actor: Actor, folder: string) => Tools;

function together(all: Tools[]): Required<Tools> {
  const actions = all.flatMap((tools) => tools.actions ?? []);
  return {
    actions: html`${actions.length > 0 && html`<div class="actions">${actions}</div>`}`,
    below: html`${all.map((tools) => tools.below)}`,
    scripts: all.flatMap((tools) => tools.scripts ?? []),
  };
}

export function toolsForNote(db: Reader, actor: Actor, note: FileRow): Required<Tools> {
  const features = actor.role === null ? [] : [adminNoteTools, writingNoteTools, liveNoteTools];
  return together(features.map((tools) => tools(db, actor, note)));
}

export function toolsForFolder(db: Reader, actor: Actor, folder: string): Required<Tools> {
  const features = actor.role === null ? [] : [shareButton, writingFolderTools];
  return together(features.map((tools) => tools(db, actor, folder)));
}
