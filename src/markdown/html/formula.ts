import { escapeHtml } from "../parser.ts";
import { visibleTex } from "../syntax/maths.ts";
import { temml } from "./libraries.ts";
import { attribute } from "./links.ts";
import type { Page } from "./scope.ts";

const MAX_TEX = 10_000;
const MAX_NESTING = 800;
const DEFINES = /\\(?:[gex]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-zA-Z])/;
const UNBOUNDED = /\\(?:[ex]def|(?:future)?let|expandafter|verb)(?![a-zA-Z])/;

/** MathML, or the TeX itself when it is wrong or past a limit. */
export function formula(page: Page, source: string, displayMode: boolean): string {
  const tex = visibleTex(source);
  try {
    const mathml = typeset(page, fromMathJax(tex), displayMode);
    page.uses.math = true;
    return `<span class="${displayMode ? "math math-display" : "math"}">${mathml}</span>`;
  } catch (error) {
    const problem = error instanceof Error ? error.message.split(/ at (?:position|end)/)[0]?.trim() : null;
    return `<code class="math-error"${attribute("title", problem)}>${escapeHtml(tex)}</code>`;
  }
}

/** Obsidian typesets with MathJax, which loads extensions on request and still knows `eqnarray`. */
function fromMathJax(tex: string): string {
  return tex
    .replace(/\\require\{[\w-]+\}/g, "")
    .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
    .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}");
}

function typeset(page: Page, tex: string, displayMode: boolean): string {
  if (tex.length > MAX_TEX || page.left.maths <= 0) throw new Error("Too much maths to typeset");
  const defines = DEFINES.test(tex);
  page.left.maths -= tex.length + (defines ? 5000 : 10);
  if (defines && canMultiply(tex)) throw new Error("A macro may not copy other macros or repeat a parameter");
  const depth = nesting(tex);
  if (depth > MAX_NESTING) throw new Error("The formula is nested too deep");
  // Each expansion can add as much as the formula's own length and, with the author's macros, its depth.
  const maxExpand = Math.ceil(
    defines ? Math.min(2e4 / tex.length, MAX_NESTING / depth) : Math.min(1000, 2e6 / tex.length),
  );
  const mathml = temml().renderToString(tex, {
    displayMode,
    throwOnError: true,
    maxExpand,
    maxSize: [20, 200],
  });
  page.left.maths -= mathml.length / 50;
  // `\label` would give an element any id that the author likes.
  return mathml.replace(/(<mtr\b[^>]*?) id="[^"]*"/g, "$1");
}

/**
 * An upper bound on how deep Temml will recurse, since a stack overflow can abort the process. Any command
 * or bracket may enclose the rest of its group.
 */
function nesting(tex: string): number {
  const outer: number[] = [];
  let depth = 0;
  let deepest = 1;
  for (const [token] of tex.matchAll(/\\(?:[a-zA-Z]+|.)|[{}([$]/g)) {
    if (token === "}") depth = outer.pop() ?? depth;
    else if (token === "{") outer.push(depth++);
    else depth++;
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

/** Temml counts expansions but not their size, which `\def\a#1{\a{#1#1}}` doubles each time. */
function canMultiply(tex: string): boolean {
  const used = new Set<string>();
  let depth = 0;
  for (const [token] of tex.matchAll(/\\.|[{}]|#\d?/g)) {
    if (token === "{") depth++;
    else if (token === "}") depth = Math.max(0, depth - 1);
    else if (token === "#" || used.has(token)) return true;
    else if (token[0] === "#") used.add(token);
    if (depth === 0) used.clear();
  }
  return UNBOUNDED.test(tex);
}
