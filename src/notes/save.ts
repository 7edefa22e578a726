import { type Actor, requireWrite } from "../access/actor.ts";
import { withdrawSample } from "../access/rules.ts";
import { recordChange } from "../changes/record.ts";
import type { Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { requireRoom } from "../engine/tenants/quota.ts";
import { type FileRow, findFile } from "../files/files.ts";
import { checkNotePath } from "../files/paths.ts";
import { addFile, reviseFile } from "../files/place.ts";
import { recordRevision } from "../history/revisions.ts";
import { indexNote } from "../search/index.ts";
import { storeEdit, storeText, titleOf } from "./derived.ts";
import { type PreparedNote, prepareNote } from "./prepare.ts";
import { bytesOf } from "./read.ts";

export interface NoteText {
  content: string;
  /** From `prepareNotes`, so that the transaction need not parse the text. */
  prepared?: PreparedNote | null | undefined;
}

export interface NoteEdit extends NoteText {
  path: string;
  baseVersion?: number | null | undefined;
}

export interface Saved {
  note: FileRow;
  outcome: "created" | "changed" | "unchanged";
}

/** Every refusal comes before the first write, so a batch can skip a refused note and go on. */
export function saveNote(tx: Writer, actor: Actor, edit: NoteEdit): Saved {
  const path = checkNotePath(edit.path);
  requireWrite(tx, actor, path);
  const current = findFile(tx, actor, path);
  if (current && current.path !== path) {
    const names = `${JSON.stringify(path)} differs only in letter case from ${JSON.stringify(current.path)}`;
    throw new Refusal("CONFLICT", `${names}. Save to that path, or move the note.`, { path: current.path });
  }
  checkBase(path, edit.baseVersion, current?.version ?? 0);
  if (!current) return { note: createNote(tx, actor, { path }, edit), outcome: "created" };
  const note = reviseNote(tx, actor, current, edit);
  return { note, outcome: note === current ? "unchanged" : "changed" };
}

export function checkBase(path: string, base: number | null | undefined, currentVersion: number): void {
  if (base === null || base === undefined || base === currentVersion) return;
  if (base < 0) throw new Refusal("BAD_INPUT", "baseVersion cannot be negative.");
  const state = currentVersion === 0 ? "does not exist" : `is at version ${currentVersion}`;
  const claim = base === 0 ? "was to create it" : `started from version ${base}`;
  throw new Refusal("CONFLICT", `${JSON.stringify(path)} ${state}, but this edit ${claim}.`, {
    currentVersion,
  });
}

/** Without an access check. With an `id` and a `version` it brings back a note that keeps its history. */
export function createNote(
  tx: Writer,
  actor: Actor,
  place: Pick<FileRow, "path"> & Partial<Pick<FileRow, "id" | "version">>,
  text: NoteText,
): FileRow {
  const prepared = text.prepared ?? prepareNote(text.content);
  if (place.id === undefined) requireRoom(tx, prepared.size);
  const note = addFile(tx, {
    ...place,
    kind: "note",
    title: titleOf(place.path, prepared),
    size: prepared.size,
  });
  const after = Buffer.from(text.content);
  storeText(tx, note, after, prepared);
  if (place.id === undefined) recordRevision(tx, actor, note, { before: null, after });
  recordChange(tx, actor, place.id === undefined ? "CREATED" : "RESTORED", note);
  indexNote(tx, note, prepared.search);
  return note;
}

/** Without an access check. Returns `current` itself if the text is what it was. */
export function reviseNote(tx: Writer, actor: Actor, current: FileRow, text: NoteText): FileRow {
  const [before, after] = [bytesOf(tx, current.id), Buffer.from(text.content)];
  if (before.equals(after) && text.content.isWellFormed()) return current;
  const prepared = text.prepared ?? prepareNote(text.content);
  if (prepared.size >= current.size) requireRoom(tx, prepared.size - current.size);
  withdrawSample(tx, current.path);
  const note = reviseFile(tx, current, { title: titleOf(current.path, prepared), size: prepared.size });
  storeEdit(tx, note, after, prepared);
  recordRevision(tx, actor, note, { before, after });
  recordChange(tx, actor, "EDITED", note);
  indexNote(tx, note, prepared.search);
  return note;
}
