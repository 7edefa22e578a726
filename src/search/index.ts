import type { Writer } from "../engine/capabilities.ts";
import { command } from "../engine/sql.ts";
import { nameOf, withoutMd } from "../files/paths.ts";
import { type SearchDocument, titleMarks } from "./document.ts";
import { BOUNDARY, EVERY_NOTE, pathMarks } from "./marks.ts";
import { removePassages, storePassages } from "./passages.ts";
import { termsOf } from "./terms.ts";

interface Terms {
  names: string;
  headings: string;
  body: string;
  marks: string;
}

const replaceNote = command<Terms & { id: number }>(
  `INSERT OR REPLACE INTO search_notes (rowid, names, headings, body, marks)
   VALUES (CAST(@id AS INTEGER), @names, @headings, @body, @marks)`,
);
const deleteNote = command<{ id: number }>("DELETE FROM search_notes WHERE rowid = CAST(@id AS INTEGER)");

/** FTS5 writes a segment at each savepoint and whenever an id falls, so a group's notes go in last and in order. */
function writeIndex(tx: Writer, changes: [id: number, terms: Terms | null][]): void {
  for (const [id, terms] of [...new Map(changes)].sort(([a], [b]) => a - b)) {
    if (terms) tx.run(replaceNote, { id, ...terms });
    else tx.run(deleteNote, { id });
  }
}

/** Makes a note searchable, in place of whatever was indexed under its id. Call it again after a move. */
export function indexNote(tx: Writer, file: { id: number; path: string }, document: SearchDocument): void {
  const name = termsOf(withoutMd(nameOf(file.path)));
  storePassages(tx, file.id, document.passages);
  const terms = {
    names: [...name, BOUNDARY, document.names].join(" "),
    headings: document.headings,
    body: document.body,
    marks: [EVERY_NOTE, ...pathMarks(file.path), titleMarks(name), document.marks].join(" "),
  };
  tx.defer(writeIndex, [file.id, terms]);
}

export function unindexNote(tx: Writer, id: number): void {
  removePassages(tx, id);
  tx.defer(writeIndex, [id, null]);
}
