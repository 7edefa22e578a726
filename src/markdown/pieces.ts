import { Refusal } from "../engine/errors.ts";

/** Time and memory follow the number of lines and tokens, which dense markup makes ten times that of prose. */
const MAX_PIECES = 1_500_000;
/** Each of these also becomes a row in the tenant's file. */
const INDEXED = new Set(["wikilink", "link_open", "image", "tag"]);
const INDEXED_PIECES = 15;

let left = Number.POSITIVE_INFINITY;

export function countPiece(type: string): void {
  left -= INDEXED.has(type) ? INDEXED_PIECES : 1;
  if (left >= 0) return;
  throw new Refusal(
    "TOO_LARGE",
    "This note has too much markup: the limit is about 100,000 links or tags, 250,000 list items or 400,000 table cells. " +
      "Split it, or put its data in a code block or an attachment.",
  );
}

/** Refuses as soon as `work`, which parses `source`, has met too many pieces. */
export function withPieceLimit<T>(source: string, work: () => T): T {
  left = MAX_PIECES;
  try {
    for (const lineEnd = /\r\n?|\n/g; lineEnd.test(source); ) countPiece("line");
    return work();
  } finally {
    left = Number.POSITIVE_INFINITY;
  }
}
