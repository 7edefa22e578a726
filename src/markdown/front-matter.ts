import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Parser,
  parseDocument,
  type Scalar,
} from "yaml";
import { withoutComments } from "./comments.ts";
import { type Excerpt, replace, slice, trace } from "./excerpt.ts";
import type { Json } from "./types.ts";

/** One value as it was written: `1.10` stays `1.10`. */
export interface Value extends Excerpt {
  /** The YAML quote mark around it, if any. */
  quote: string;
  /** Reached through a YAML alias, so its source belongs to an earlier value. */
  repeated: boolean;
  /** The keys that lead to it inside a nested property, joined by dots. */
  key: string;
}

export interface Property {
  name: string;
  json: Json;
  values: Value[];
  list: boolean;
}

export interface FrontMatter {
  properties: Property[];
  /** Front matter that could not be read, why not, and the text that the page shows of it. */
  broken?: { source: Excerpt; warning: string; text: string };
  body: Excerpt;
}

const MAX_LENGTH = 200_000;
const MAX_EXPANDED = 2 * MAX_LENGTH;
const MAX_DEPTH = 32;
const TOO_DEEP = `it is nested more than ${MAX_DEPTH} levels deep`;
/** A template's `{{date}}`, which YAML reads as a mapping whose key is another. */
const PLACEHOLDER = /^\{\{[^{}\n]+\}\}$/;
/** A postcode, an ISBN or a telephone number, which would lose its first sign as a number. */
const CODE_NUMBER = /^(?:\+|0(?=\w))/;
/** YAML reads `[[Doe, John]]` as a list in a list. Its author meant a link, unless it is a row of numbers. */
const UNQUOTED_LINK = /^\[\[(?![\d\s.+-]*,[\d\s.,+-]*\]\])[^[\]"\n]+\]\]$/;
const YAML_ESCAPE = /\\(?:x\w{2}|u\w{4}|U\w{8}|[\s\S])/g;

/** Splits LF-only text without a byte order mark. */
export function splitFrontMatter(note: Excerpt): FrontMatter {
  const none = { properties: [], body: note };
  const opening = /^---[ \t]*\n/.exec(note.text)?.[0];
  const closing = opening && /\n(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(note.text);
  if (!opening || !closing) return none;
  const source = slice(note, opening.length, closing.index + 1);
  const body = slice(note, closing.index + closing[0].length);
  try {
    const properties = readProperties(source);
    return properties ? { properties, body } : none;
  } catch (error) {
    // Prose between two rules is no failed attempt at properties.
    if (!/^\s*(?:#.*\n\s*){0,50}[^\s:][^\n:]{0,100}:/.test(source.text.slice(0, 5000))) return none;
    const warning = `The front matter was not read: ${error instanceof Error ? error.message : error}`;
    const text = withoutComments(source.text.replace(/^[ \t]*#.*\n/gm, ""));
    return { properties: [], broken: { source, warning, text }, body };
  }
}

/** Refuses deep nesting before the recursive part runs: a stack overflow in there can abort the process. */
function parseYaml(text: string): Document.Parsed | undefined {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH + 2) throw new Error(TOO_DEEP);
  }
  const [document] = new Composer({ uniqueKeys: false }).compose([...tokens, ...parser.end()], true);
  return document;
}

/** Null for YAML that is not a mapping, which is Markdown between two rules. */
function readProperties(source: Excerpt): Property[] | null {
  if (source.text.length > MAX_LENGTH) throw new Error(`it is longer than ${MAX_LENGTH} characters`);
  const { contents = null, errors = [] } = parseYaml(source.text) ?? {};
  if (errors[0]) {
    const line = source.text.slice(0, errors[0].pos[0]).split("\n").length + 1;
    throw new Error(`${errors[0].message} (line ${line})`);
  }
  if (contents === null) return [];
  if (!isMap(contents)) return null;

  const anchors = new Map<string, Node>();
  let budget = MAX_EXPANDED;
  const written = (node: unknown): string => {
    if (isScalar(node)) return textOf(node);
    return isSeq(node) || isMap(node) ? source.text.slice(node.range?.[0], node.range?.[1]) : "";
  };

  function read(node: unknown, values: Value[], key: string, depth: number, repeated: boolean): Json {
    budget -= 4 + key.length + (isScalar(node) ? written(node).length : 0);
    if (budget < 0) throw new Error(`it expands to more than ${MAX_EXPANDED} characters`);
    if (depth > MAX_DEPTH) throw new Error(TOO_DEEP);
    if (isAlias(node)) {
      if (!anchors.has(node.source)) throw new Error(`the alias *${node.source} has no anchor`);
      return read(anchors.get(node.source), values, key, depth + 1, true);
    }
    if (!isScalar(node) && !isSeq(node) && !isMap(node)) return null;
    if (node.anchor && !repeated) anchors.set(node.anchor, node);
    const text = written(node);
    if (isMap(node) && !PLACEHOLDER.test(text)) {
      const entries = node.items.map((pair) => {
        const name = written(pair.key);
        return [name, read(pair.value, values, key ? `${key}.${name}` : name, depth + 1, repeated)];
      });
      return Object.fromEntries(entries);
    }
    if (isSeq(node) && !UNQUOTED_LINK.test(text)) {
      return node.items.map((item) => read(item, values, key, depth + 1, repeated));
    }
    if (isScalar(node) && node.value === null) return null;
    values.push({ ...place(text, node, source), key, repeated });
    return isScalar(node) ? scalarJson(node) : text;
  }

  return contents.items.map(({ key, value }) => {
    const values: Value[] = [];
    const json = read(value, values, "", 0, false);
    return { name: written(key), json, values, list: Array.isArray(json) };
  });
}

/** An escape can spell half of a surrogate pair, which SQLite would store as bytes that it cannot find again. */
function textOf({ source = "" }: Scalar): string {
  return source.toWellFormed();
}

function scalarJson(scalar: Scalar): Json {
  const { value } = scalar;
  const source = textOf(scalar);
  const exact =
    typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER && !CODE_NUMBER.test(source);
  return exact || typeof value === "boolean" ? value : withoutComments(source);
}

function place(text: string, node: Node, source: Excerpt): Excerpt & { quote: string } {
  const raw = slice(source, node.range?.[0] ?? 0, node.range?.[1]);
  const quote = /^["']/.exec(raw.text)?.[0] ?? "";
  let plain = raw;
  if (quote === "'") plain = replace(slice(raw, 1), /''/g, () => "'");
  else if (quote) plain = replace(slice(raw, 1), YAML_ESCAPE, (code) => parseDocument(`"${code}"`).toJS());
  else if (/^[|>]/.test(raw.text)) plain = slice(raw, raw.text.indexOf("\n") + 1);
  // An escape can give a carriage return or NUL, which the Markdown parser would alter.
  return { ...trace(text.replace(/[\r\0]/g, " "), plain, 0), quote };
}
