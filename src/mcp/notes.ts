import { type Actor, requireWrite } from "../access/actor.ts";
import type { Reader } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { type FileRow, fileById, findFile, findMoved } from "../files/files.ts";
import { nameOf, withoutMd } from "../files/paths.ts";
import { sourceOf } from "../notes/read.ts";
import { checkBase } from "../notes/save.ts";
import { search } from "../search/search.ts";
import { applyEdits, type Edit } from "./edit.ts";

/** In characters. Clients refuse or cut a result much longer than this. */
const WINDOW = 40_000;
/** In characters, and within a search's limit on terms even where each character is one. */
const NAME_SEARCHED = 100;

export interface NoteWindow extends Pick<FileRow, "path" | "title" | "version" | "updatedAt"> {
  content: string;
  /** Of the whole note, in the unit of the offsets. */
  length: number;
  /** Null if the window reaches the note's end. */
  nextOffset: number | null;
}

/** A model that took a moved note for a deleted one would write a second copy at the old path. */
export function refuseMoved(db: Reader, actor: Actor, path: string): void {
  const moved = findMoved(db, actor, path);
  if (moved)
    throw new Refusal("NOT_FOUND", `${JSON.stringify(path)} has moved to ${JSON.stringify(moved.path)}.`);
}

/** A search for the words of a path's name, with none of them taken for an operator. */
function searchFor(path: string): string {
  const words = withoutMd(nameOf(path)).slice(0, NAME_SEARCHED).toLowerCase();
  return words.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");
}

/** The note at a path. Where there is none, the refusal names the ones that may have been meant. */
export function noteMeant(db: Reader, actor: Actor, path: string): FileRow {
  const file = findFile(db, actor, path);
  if (file?.kind === "note") return file;
  const quoted = JSON.stringify(path);
  if (file)
    throw new Refusal("BAD_INPUT", `${quoted} is an attachment. Only Markdown notes can be read here.`);
  refuseMoved(db, actor, path);
  const similar = search(db, actor.sight, { query: searchFor(path), limit: 3, offset: 0 })
    .map(({ id }) => JSON.stringify(fileById(db, actor, id)?.path))
    .join(", ");
  const hint = similar ? `Similar: ${similar}.` : "Find its path with search_notes or list_notes.";
  throw new Refusal("NOT_FOUND", `There is no note at ${quoted}. ${hint}`);
}

export function noteWindow(db: Reader, actor: Actor, asked: { path: string; offset: number }): NoteWindow {
  const note = noteMeant(db, actor, asked.path);
  const text = sourceOf(db, actor, note);
  const { length } = text;
  if (asked.offset > length) {
    throw new Refusal("BAD_INPUT", `The offset lies past the note's end, which is at ${length}.`);
  }
  const cut = asked.offset + WINDOW;
  const end = (text.codePointAt(cut - 1) ?? 0) > 0xffff ? cut + 1 : cut;
  const { path, title, version, updatedAt } = note;
  const content = text.slice(asked.offset, end);
  return { path, title, version, updatedAt, content, length, nextOffset: end < length ? end : null };
}

/** Saving the result against the same `baseVersion` makes the edit atomic. */
export function editedNote(
  db: Reader,
  actor: Actor,
  { path, baseVersion, edits }: { path: string; baseVersion: number; edits: Edit[] },
): { path: string; content: string } {
  const note = noteMeant(db, actor, path);
  requireWrite(db, actor, note.path);
  checkBase(note.path, baseVersion, note.version);
  return { path: note.path, content: applyEdits(sourceOf(db, actor, note), edits) };
}
