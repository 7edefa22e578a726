import { type Actor, requireRole } from "../access/actor.ts";
import type { Reader } from "../engine/capabilities.ts";
import { query } from "../engine/sql.ts";
import { type FileRow, findFile } from "../files/files.ts";
import type { Json } from "../markdown/types.ts";

const selectContent = query<{ id: number }, { content: string }>("SELECT content FROM notes WHERE id = @id");
const selectBytes = query<{ id: number }, { bytes: Buffer }>(
  "SELECT CAST(content AS BLOB) AS bytes FROM notes WHERE id = @id",
);
const selectDetails = query<{ id: number }, { properties: string; warnings: string }>(
  "SELECT properties, warnings FROM notes WHERE id = @id",
);
const selectTags = query<{ id: number }, { tag: string }>(
  "SELECT tag FROM tags WHERE note = @id ORDER BY tag",
);

export function findNote(db: Reader, actor: Actor, path: string): FileRow | undefined {
  const file = findFile(db, actor, path);
  return file?.kind === "note" ? file : undefined;
}

/** The stored Markdown, for the server's own use. To hand it to a caller, use `sourceOf`. */
export function contentOf(db: Reader, id: number): string {
  return db.one(selectContent, { id }).content;
}

/** The same in UTF-8, as it is stored. */
export function bytesOf(db: Reader, id: number): Buffer {
  return db.one(selectBytes, { id }).bytes;
}

/** Members only, because the Markdown can hold comments that the page hides. */
export function sourceOf(db: Reader, actor: Actor, note: FileRow): string {
  requireRole(actor, "viewer", "read a note's Markdown");
  return contentOf(db, note.id);
}

export function tagsOf(db: Reader, id: number): string[] {
  return db.all(selectTags, { id }).map(({ tag }) => tag);
}

export function propertiesOf(db: Reader, id: number): Record<string, Json> {
  return JSON.parse(db.one(selectDetails, { id }).properties);
}

/** Members only, because a warning can quote the Markdown. */
export function warningsOf(db: Reader, actor: Actor, note: FileRow): string[] {
  requireRole(actor, "viewer", "read a note's warnings");
  return JSON.parse(db.one(selectDetails, { id: note.id }).warnings);
}
