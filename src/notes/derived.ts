import type { Writer } from "../engine/capabilities.ts";
import { command } from "../engine/sql.ts";
import type { FileRow } from "../files/files.ts";
import { nameOf, withoutMd } from "../files/paths.ts";
import { storeLinks } from "../links/store.ts";
import { storeProperties } from "../properties/store.ts";
import { titleRow } from "../properties/values.ts";
import type { DerivedRows, PreparedNote } from "./prepare.ts";
import { tagsOf } from "./read.ts";

type Text = Pick<PreparedNote, "properties" | "warnings"> & {
  id: number;
  content: Buffer;
  fingerprint: string;
};

const upsertText = command<Text>(`
  INSERT INTO notes (id, fingerprint, warnings, properties, content)
  VALUES (@id, @fingerprint, @warnings, @properties, CAST(@content AS TEXT))
  ON CONFLICT (id) DO UPDATE
  SET fingerprint = @fingerprint, warnings = @warnings, properties = @properties, content = excluded.content`);
const updateTextAlone = command<Text>(`
  UPDATE notes SET warnings = @warnings, content = CAST(@content AS TEXT)
  WHERE id = @id AND fingerprint = @fingerprint`);
const insertTag = command<{ id: number; tag: string }>("INSERT INTO tags (tag, note) VALUES (@tag, @id)");
const deleteTag = command<{ id: number; tag: string }>("DELETE FROM tags WHERE tag = @tag AND note = @id");

export function titleOf(path: string, prepared: Pick<PreparedNote, "title">): string {
  return prepared.title ?? withoutMd(nameOf(path));
}

function textOf(
  { id, path }: FileRow,
  content: Buffer,
  { digest, properties, warnings }: PreparedNote,
): Text {
  return { id, content, properties, warnings, fingerprint: digest + path };
}

/** `storeText` for an edit. Most edits change no tag, property or link, and then those rows are not even read. */
export function storeEdit(tx: Writer, note: FileRow, content: Buffer, prepared: PreparedNote): void {
  if (tx.run(updateTextAlone, textOf(note, content, prepared)) === 0) storeText(tx, note, content, prepared);
}

/** Writes a note's text and the rows that follow from it, except those of the search index. */
export function storeText(tx: Writer, note: FileRow, content: Buffer, prepared: PreparedNote): void {
  const { id } = note;
  tx.run(upsertText, textOf(note, content, prepared));
  const { tags, links, properties }: DerivedRows = JSON.parse(prepared.rows);
  const added = new Set(tags);
  for (const tag of tagsOf(tx, id)) if (!added.delete(tag)) tx.run(deleteTag, { id, tag });
  for (const tag of added) tx.run(insertTag, { id, tag });
  storeProperties(tx, id, [titleRow(titleOf(note.path, prepared)), ...properties]);
  storeLinks(tx, note, links);
}
