import { foldText } from "./fold.ts";

const scripts = (...names: string[]): string => names.map((name) => String.raw`\p{scx=${name}}`).join("");

const ALPHANUMERIC = String.raw`[\p{L}\p{N}\p{M}]`;
/** Scripts in which a word can start anywhere. Each character is a term, so a phrase is a substring. */
const UNSPACED = `[[${scripts("Han", "Hiragana", "Katakana", "Bopomofo", "Hangul", "Thai", "Lao", "Khmer", "Myanmar")}]&&${ALPHANUMERIC}]`;
const SPACED = `[${ALPHANUMERIC}--${UNSPACED}]`;
const SYMBOL = String.raw`[[\p{So}\p{Extended_Pictographic}]--\ufffd]`;
const GAP = `[^${ALPHANUMERIC}${SYMBOL}]`;

const KINDS = [
  // Only quicker than the next: most words are ASCII, and its class is large.
  String.raw`[a-z0-9]{1,64}(?=[ \n,.])`,
  // A longer word becomes several terms.
  `${SPACED}{1,64}`,
  // A Hangul syllable, which folding took apart.
  String.raw`[\u1100-\u115f][\u1160-\u11a7][\u11a8-\u11ff]?`,
  String.raw`${UNSPACED}[\u3099\u309a]?`,
  String.raw`\p{Regional_Indicator}{2}`,
  SYMBOL,
  // C++, A+ and C#, but not Ctrl+P or Note#Heading.
  String.raw`\+(?<=[a-z0-9]\+)(?:\+|(?![a-z0-9]))`,
  "#(?<=[a-z]#)(?![a-z])",
  // .NET and node.js, but not an ellipsis.
  String.raw`\.(?<!\.\.)(?=[a-z])`,
  // An empty match where punctuation or a line's end parts two unspaced characters.
  `(?= ?[${GAP}--[ ]]${GAP}{0,8}${UNSPACED})(?<=${UNSPACED})`,
];
/** No term starts at a space after ASCII, so there none of the kinds is tried. */
const TERM = new RegExp(String.raw`(?! (?<=[\0-\x7f] ))(?:${KINDS.join("|")})`, "gv");
/** Plain words, each followed by what parts terms both here and in the index's tokenizer. */
const TERMS = new RegExp(String.raw`(?:[a-z0-9]{1,64}[ \n,:;\(\)'"\-]{1,8}){1,64}|${TERM.source}`, "gv");
const PAUSE = "|";
const INSIDE_WORD = new RegExp(`(?<=${SPACED})${SPACED}`, "yv");
const WORD = new RegExp(`^(?:${SPACED}|\\+)`, "v");

/** The terms of a text, in order. The index, queries and snippets all split text this way. */
export function termsOf(text: string): string[] {
  return (foldText(text).match(TERM) ?? []).map((term) => term || PAUSE);
}

/** The same terms as one text for the index. A run of plain words stays as it is, which is quicker. */
export function indexedTermsOf(text: string): string {
  return (foldText(text).match(TERMS) ?? []).map((terms) => terms || PAUSE).join(" ");
}

/** Whether typing more can make this term a longer one. */
export function canGrow(term: string): boolean {
  return WORD.test(term);
}

/** Terms that must follow one another. With `prefix`, the last may be the start of a longer term. */
export interface Phrase {
  terms: string[];
  prefix: boolean;
}

export interface Span {
  start: number;
  end: number;
}

/** The first `limit` places, starting inside `within`, where the phrase occurs in folded text. */
export function findPhrase(folded: string, phrase: Phrase, within: Span, limit: number): Span[] {
  const spans: Span[] = [];
  const first = phrase.terms[0] ?? "";
  let start = folded.indexOf(first, within.start);
  while (start >= 0 && start < within.end && spans.length < limit) {
    const end = endOfPhrase(folded, phrase, start);
    if (end !== undefined) spans.push({ start, end });
    start = folded.indexOf(first, end ?? start + 1);
  }
  return spans;
}

function endOfPhrase(folded: string, { terms, prefix }: Phrase, start: number): number | undefined {
  INSIDE_WORD.lastIndex = start;
  if (INSIDE_WORD.test(folded)) return undefined;
  TERM.lastIndex = start;
  for (const [index, wanted] of terms.entries()) {
    const found = TERM.exec(folded);
    if (!found || (index === 0 && found.index !== start)) return undefined;
    if (!found[0]) TERM.lastIndex += (folded.codePointAt(found.index) ?? 0) > 0xffff ? 2 : 1;
    const term = found[0] || PAUSE;
    if (prefix && index === terms.length - 1 ? !term.startsWith(wanted) : term !== wanted) return undefined;
  }
  return TERM.lastIndex;
}
