import MarkdownIt, {
  type MarkdownIt as Parser,
  type StateBlock,
  type StateInline,
  type Token,
} from "markdown-it";
import { countPiece } from "./pieces.ts";
import { blockIds } from "./syntax/block-ids.ts";
import { callouts } from "./syntax/callouts.ts";
import { cjkFlanking } from "./syntax/cjk.ts";
import { footnotes } from "./syntax/footnotes.ts";
import { highlights } from "./syntax/highlights.ts";
import { lineStart, lineText, pushLine } from "./syntax/match.ts";
import { maths } from "./syntax/maths.ts";
import { tables } from "./syntax/tables.ts";
import { tags } from "./syntax/tags.ts";
import { tasks } from "./syntax/tasks.ts";
import { wikilinks } from "./syntax/wikilinks.ts";

declare module "markdown-it" {
  interface Env {
    /** For each line, the offset at which its innermost block starts. */
    starts?: number[];
    /** For each block id, the index of the block's first token. */
    blocks?: Map<string, number>;
    tooDeep?: boolean;
  }
}

/** A quote takes one level, a list two. */
export const MAX_DEPTH = 64;

/** A bare URL ends before a wikilink or Chinese punctuation, neither of which needs a space before it. */
const URL_EXTENT = /^(?:https?|ftp):(?:(?!!?\[\[)[^\s，。；、！？（）]){0,4000}/i;

/** Runs before every other block rule. Past its own nesting limit, markdown-it would drop the text. */
function startBlock(state: StateBlock, line: number): boolean {
  state.env.starts ??= state.bMarks.slice();
  state.env.starts[line] = lineStart(state, line);
  if (state.level <= MAX_DEPTH) return false;
  state.env.tooDeep = true;
  state.push("paragraph_open", "p", 1);
  pushLine(state, line, lineText(state, line));
  state.push("paragraph_close", "p", -1);
  return true;
}

/** Up to a character at which some inline rule can start. */
const PLAIN = /[^\n!#$&*:<=[\\\]^_`~]+/y;

/** In place of markdown-it's own rule, which loops over the characters and also stops at some that no rule wants. */
function plainRun(state: StateInline, silent: boolean): boolean {
  PLAIN.lastIndex = state.pos;
  if (!PLAIN.test(state.src)) return false;
  const end = Math.min(PLAIN.lastIndex, state.posMax);
  if (!silent) state.pending += state.src.slice(state.pos, end);
  state.pos = end;
  return true;
}

class BlockState extends MarkdownIt.StateBlock {
  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    countPiece(type);
    return super.push(type, tag, nesting);
  }
}

class InlineState extends MarkdownIt.StateInline {
  /** Gives inline links and HTML a `map`: the parser's position and limit when it made the token. */
  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    countPiece(type);
    const token = super.push(type, tag, nesting);
    if (type === "link_open" || type === "image" || type === "html_inline")
      token.map = [this.pos, this.posMax];
    return token;
  }

  override scanDelims(start: number, canSplitWord: boolean): ReturnType<StateInline["scanDelims"]> {
    const run = super.scanDelims(start, canSplitWord);
    return Object.assign(run, cjkFlanking(this.src, start, start + run.length));
  }
}

function createParser(): Parser {
  const md = new MarkdownIt({ html: true, linkify: true, breaks: true, maxNesting: MAX_DEPTH + 5 });
  md.block.ruler.before("table", "start_block", startBlock);
  md.inline.ruler.at("text", plainRun);
  for (const syntax of [callouts, footnotes, maths, wikilinks, tables, tags, highlights, tasks, blockIds])
    md.use(syntax);
  md.block.State = BlockState;
  md.inline.State = InlineState;
  const matchUrl = md.linkify.matchAtStart.bind(md.linkify);
  md.linkify.matchAtStart = (text) => matchUrl(URL_EXTENT.exec(text)?.[0] ?? "");
  // Destinations stay as written until a page needs them as URLs.
  md.normalizeLink = (url) => url;
  md.core.ruler.disable(["strip_references", "linkify", "replacements", "smartquotes"]);
  return md;
}

export const parser = createParser();

/** The same parser for the values of properties, where links are the only markup. */
export const valueParser = createParser().disable([
  ...["escape", "backticks", "strikethrough", "emphasis", "highlight", "html_inline", "entity"],
  ...["maths", "tag", "inline_note", "block_ids"],
]);

export const { escapeHtml, unescapeAll } = parser.utils;
