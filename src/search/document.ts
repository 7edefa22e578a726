import { BOUNDARY, IN_NAME, IN_OUTLINE, tagMark, wholeAliasMark, wholeTitleMark } from "./marks.ts";
import { indexedTermsOf, termsOf } from "./terms.ts";

/** A note as the index takes it. Plain data, so it can cross threads. Its texts are terms, ready for the tokenizer. */
export interface SearchDocument {
  names: string;
  headings: string;
  body: string;
  marks: string;
  /** The original text in pieces. The first has no terms, because a snippet always reads it. */
  passages: { text: string; terms: string }[];
}

const PASSAGE_LENGTH = 16_000;

/** Does all the folding and splitting that indexing needs, so that the writer does none. */
export function searchDocument(note: {
  title: string;
  aliases: string[];
  headings: string[];
  tags: string[];
  text: string;
}): SearchDocument {
  const title = termsOf(note.title);
  const aliases = note.aliases.map(termsOf);
  const headings = [...note.headings, ...note.tags].map(termsOf);
  return {
    names: joined([title, ...aliases], ""),
    headings: joined(headings, ""),
    body: indexedTermsOf(note.text),
    marks: [
      titleMarks(title),
      ...aliases.map(wholeAliasMark),
      nameMarks(aliases),
      joined(headings, IN_OUTLINE),
      ...new Set(note.tags.flatMap(withParents).map(tagMark)),
    ].join(" "),
    passages: passagesOf(note.text).map((text, index) => ({
      text,
      terms: index ? indexedTermsOf(text) : "",
    })),
  };
}

/** The marks of a title, or of a file's name, which ranks like one. */
export function titleMarks(terms: string[]): string {
  return `${wholeTitleMark(terms)} ${nameMarks([terms])}`;
}

function nameMarks(names: string[][]): string {
  return `${joined(names, IN_NAME)} ${joined(names, IN_OUTLINE)}`;
}

function joined(lines: string[][], sign: string): string {
  return lines
    .filter((terms) => terms.length > 0)
    .map((terms) => `${sign}${terms.join(` ${sign}`)} ${BOUNDARY}`)
    .join(" ");
}

/** Bounded, because the parents of a tag take space that is quadratic in its depth. */
function withParents(tag: string): string[] {
  const levels = tag.split("/", 32);
  return [...levels.map((_, index) => levels.slice(0, index + 1).join("/")), tag];
}

/** Cuts after a line if it can, or else between words, or else between characters. */
function passagesOf(text: string): string[] {
  const passages: string[] = [];
  let rest = text;
  while (rest.length > PASSAGE_LENGTH) {
    const half = PASSAGE_LENGTH / 2;
    const tail = rest.slice(half, PASSAGE_LENGTH);
    const cut =
      tail.lastIndexOf("\n") + 1 || tail.search(/[\s\p{P}][^\s\p{P}]{0,200}$/u) + 1 || tail.search(/.$/su);
    passages.push(rest.slice(0, half + cut));
    rest = rest.slice(half + cut);
  }
  return [...passages, rest];
}
