import type { Token } from "markdown-it";
import { type Excerpt, slice } from "./excerpt.ts";
import { blockContent, definitions, type Found, linksOf, mayLink } from "./find-links.ts";
import type { Note } from "./note.ts";
import { type Passage, parseBody, parseValue } from "./passage.ts";
import { tokenText } from "./plain-text.ts";

export interface Occurrence extends Found {
  hidden: boolean;
  context: string;
  /** The YAML quote mark around the link, if any. */
  quote: string;
}

/** What a walk over a note collects. */
export interface Reading {
  lines: string[];
  headings: string[];
  tags: string[];
  links: Occurrence[];
}

interface Line {
  text: string;
  tags: string[];
  /** Each with the offset of its middle in `text`. */
  links: { found: Found; middle: number }[];
}

const CONTEXT_LENGTH = 200;
const VALUE_MARKUP = /\[|%%|<!--/;

export function readNote(note: Note): Reading {
  const reading: Reading = { lines: [], headings: [], tags: [], links: [] };
  // The body comes first, so that a note's text opens with its prose and not with its properties.
  readPassage(note.body, reading, "");
  for (const value of note.properties.flatMap((property) => property.values)) {
    if (!VALUE_MARKUP.test(value.text)) reading.lines.push(value.text);
    else if (!value.repeated) readPassage(parseValue(value), reading, value.quote);
  }
  if (note.broken) {
    reading.lines.push(note.broken.text.trim());
    readHidden(note.broken.source, reading, "");
  }
  reading.links.sort((a, b) => a.at - b.at);
  return reading;
}

/** Takes the links, and nothing else, from text that is not read as part of the note. */
function readHidden(source: Excerpt, reading: Reading, quote: string): void {
  if (!/\[|=/.test(source.text)) return;
  // Blanks keep the offsets: a comment inside is hidden already, and indentation is no code here.
  const text = source.text.replace(/%%|<!--|^[ \t]+(?=[^\s`~])/gm, (mark) => ".".repeat(mark.length));
  const inner: Reading = { lines: [], headings: [], tags: [], links: [] };
  readPassage(parseBody({ text, origin: source.origin }), inner, quote);
  for (const link of inner.links) reading.links.push({ ...link, hidden: true, context: "" });
}

type Definitions = ReturnType<typeof definitions>["byLabel"];

/** Reads one paragraph, heading or table row: the unit that a link's context comes from. */
function readLine(passage: Passage, byLabel: Definitions, parts: Token[], line: number): Line {
  const read: Line = { text: "", tags: [], links: [] };
  let traced: Excerpt | undefined;
  let base = 0;
  for (const part of parts) {
    if (read.text) read.text += " ";
    for (const token of part.children ?? [part]) {
      const shown = tokenText(token);
      if (token.type === "tag") read.tags.push(token.content);
      else if (mayLink(token)) {
        traced ??= blockContent(passage, parts.map((each) => each.content).join(""), line);
        const within = slice(traced, base, base + part.content.length);
        const middle = read.text.length + (shown.length >> 1);
        for (const found of linksOf(token, within, byLabel)) read.links.push({ found, middle });
      }
      read.text += shown;
    }
    base += part.content.length;
  }
  return read;
}

function readPassage(passage: Passage, reading: Reading, quote: string): void {
  const { all, byLabel } = definitions(passage);
  const unused = new Set(all);
  let row: { line: number; cells: Token[] } | undefined;
  let inHeading = false;
  for (const token of passage.tokens) {
    let line: Line | undefined;
    if (token.type === "tr_open") row = { line: token.map?.[0] ?? 0, cells: [] };
    else if (row && token.type === "tr_close") {
      line = readLine(passage, byLabel, row.cells, row.line);
      row = undefined;
    } else if (token.nesting !== 0) inHeading = token.type === "heading_open";
    else if (row) row.cells.push(token);
    else line = readLine(passage, byLabel, [token], token.map?.[0] ?? 0);
    if (!line) continue;

    for (const tag of line.tags) reading.tags.push(tag);
    for (const { found, middle } of line.links) {
      unused.delete(found.spot);
      reading.links.push({ ...found, hidden: false, context: around(line.text, middle), quote });
    }
    const text = line.text.trim();
    if (text) reading.lines.push(text);
    if (text && inHeading) reading.headings.push(text);
  }

  for (const spot of unused) {
    reading.links.push({ spot, embed: false, at: spot.start, hidden: true, context: "", quote });
  }
  for (const comment of passage.comments) readHidden(comment, reading, quote);
}

function around(text: string, middle: number): string {
  const start = Math.max(0, Math.min(middle - CONTEXT_LENGTH / 2, text.length - CONTEXT_LENGTH));
  let words = text.slice(start, start + CONTEXT_LENGTH);
  // A cut falls between words, where there are spaces.
  if (start > 0) words = words.replace(/^(?:\S{0,20}\s|.)/su, "…");
  if (start + CONTEXT_LENGTH < text.length) words = words.replace(/(?:\s\S{0,20}|.)$/su, "…");
  return words.replace(/\s{2,}|[\t\n]/g, " ").trim();
}
