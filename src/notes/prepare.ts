import { hash } from "node:crypto";
import type { Computation } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { giveWay } from "../engine/threads/give-way.ts";
import type { Mention } from "../links/store.ts";
import { analyze } from "../markdown/analyze.ts";
import { type PropertyRow, propertyRows } from "../properties/values.ts";
import { type SearchDocument, searchDocument } from "../search/document.ts";
import { MAX_NOTE_BYTES } from "./size.ts";

export interface DerivedRows {
  tags: string[];
  links: Mention[];
  properties: PropertyRow[];
}

/** All that a save derives from a note's text. It needs no lock and no path, so any thread can work it out. */
export interface PreparedNote {
  size: number;
  title: string | null;
  /** `DerivedRows` as JSON, which crosses threads quicker than objects do, and which most edits never read. */
  rows: string;
  /** JSON. */
  properties: string;
  /** JSON. */
  warnings: string;
  /** Of the title, tags, links and properties. */
  digest: string;
  search: SearchDocument;
}

/** Refuses a text that no note can hold. Returns its size in bytes. */
export function checkText(content: string): number {
  const size = Buffer.byteLength(content);
  if (size > MAX_NOTE_BYTES) {
    throw new Refusal("TOO_LARGE", `A note can be at most ${MAX_NOTE_BYTES} bytes; this one is ${size}.`);
  }
  if (!content.isWellFormed()) {
    throw new Refusal("BAD_INPUT", "The text holds half of a surrogate pair, which UTF-8 cannot store.");
  }
  return size;
}

export function prepareNote(content: string): PreparedNote {
  const size = checkText(content);
  const analysis = analyze(content);
  const { title, tags, links } = analysis;
  const properties = JSON.stringify(analysis.properties);
  const rows = JSON.stringify({
    tags,
    links,
    properties: propertyRows(analysis.properties),
  } satisfies DerivedRows);
  return {
    size,
    title,
    rows,
    properties,
    digest: hash("sha256", JSON.stringify(title) + rows + properties, "base64"),
    warnings: JSON.stringify(analysis.warnings),
    search: searchDocument({ ...analysis, title: title ?? "" }),
  };
}

/** Null for a text that is refused: preparing it again in its save gives the reason, in the right place. */
export const prepareNotes: Computation<string[], (PreparedNote | null)[]> = {
  name: "prepareNotes",
  run: (contents) =>
    contents.map((content, place) => {
      if (place > 0) giveWay();
      try {
        return prepareNote(content);
      } catch (error) {
        if (error instanceof Refusal) return null;
        throw error;
      }
    }),
};
