import type { Reader, Writer } from "../engine/capabilities.ts";
import { command, query } from "../engine/sql.ts";
import type { SearchDocument } from "./document.ts";

const PER_NOTE = 65536;
/** The casts are there because JavaScript's numbers arrive as reals, with which FTS5 cannot seek. */
const FIRST = `CAST(@note AS INTEGER) * ${PER_NOTE}`;
const LAST = `${FIRST} + ${PER_NOTE - 1}`;

const upsertText = command<{ note: number; number: number; text: string }>(`
  INSERT INTO search_passages (id, text) VALUES (${FIRST} + @number, @text)
  ON CONFLICT (id) DO UPDATE SET text = excluded.text`);
const insertTerms = command<{ note: number; number: number; terms: string }>(
  `INSERT INTO search_later_passages (rowid, body) VALUES (${FIRST} + CAST(@number AS INTEGER), @terms)`,
);
const deleteText = command<{ id: number }>("DELETE FROM search_passages WHERE id = @id");
const deleteTerms = command<{ id: number }>(
  "DELETE FROM search_later_passages WHERE rowid = CAST(@id AS INTEGER)",
);
const idsFrom = query<{ note: number; from: number }, { id: number }>(
  `SELECT id FROM search_passages WHERE id BETWEEN ${FIRST} + CAST(@from AS INTEGER) AND ${LAST}`,
);
const first = query<{ note: number }, { text: string; more: 0 | 1 }>(
  `SELECT text, EXISTS (SELECT 1 FROM search_passages WHERE id = ${FIRST} + 1) AS more
   FROM search_passages WHERE id = ${FIRST}`,
);
const later = query<{ note: number; match: string }, { text: string }>(
  `SELECT text FROM search_passages WHERE id = (
     SELECT rowid FROM search_later_passages
     WHERE search_later_passages MATCH @match AND rowid BETWEEN ${FIRST} AND ${LAST}
     ORDER BY rowid LIMIT 1)`,
);

/** Replaces the note's passages. The first, which is all that most notes have, is rewritten in place. */
export function storePassages(tx: Writer, note: number, passages: SearchDocument["passages"]): void {
  removePassages(tx, note, 1);
  for (const [number, { text, terms }] of passages.entries()) {
    tx.run(upsertText, { note, number, text });
    if (number > 0) tx.run(insertTerms, { note, number, terms });
  }
}

export function removePassages(tx: Writer, note: number, from = 0): void {
  for (const passage of tx.all(idsFrom, { note, from })) {
    if (passage.id % PER_NOTE > 0) tx.run(deleteTerms, passage);
    tx.run(deleteText, passage);
  }
}

export function firstPassage(db: Reader, note: number): { text: string; more: 0 | 1 } {
  return db.one(first, { note });
}

/** The earliest passage, after the first, that matches an FTS5 expression. */
export function laterPassage(db: Reader, note: number, match: string): string | undefined {
  return db.get(later, { note, match })?.text;
}
