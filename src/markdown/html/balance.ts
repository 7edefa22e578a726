import type { DefaultTreeAdapterMap, TreeAdapter } from "parse5";
import { parse5 } from "./libraries.ts";

const MAX_DEPTH = 256;
const MAX_PASSES = 3;

class TooTangled extends Error {}

/**
 * Closes what is open and drops stray end tags, exactly as a browser would, so that nothing leaks into the
 * page. Null for HTML that nests too deep, multiplies when parsed, or parses differently each time.
 */
export function balance(html: string): string | null {
  try {
    let current = reparse(html);
    for (let pass = 1; pass < MAX_PASSES; pass++) {
      const next = reparse(current);
      // Each pass takes one leading line break from a `pre`.
      if (next.replaceAll("\n", "") === current.replaceAll("\n", "")) return current;
      current = next;
    }
  } catch (error) {
    if (!(error instanceof TooTangled)) throw error;
  }
  return null;
}

function reparse(html: string): string {
  const { defaultTreeAdapter, parse, serialize } = parse5();
  // `html` and `body` are not the author's.
  let depth = -2;
  let budget = 2 * html.length + 10_000;
  let body: DefaultTreeAdapterMap["element"] | undefined;
  const treeAdapter: TreeAdapter<DefaultTreeAdapterMap> = {
    ...defaultTreeAdapter,
    onItemPush(element) {
      if (element.tagName === "body") body = element;
      budget -= element.attrs.reduce((sum, { value }) => sum + value.length, 3);
      if (++depth > MAX_DEPTH || budget < 0) throw new TooTangled();
    },
    onItemPop() {
      depth--;
    },
    // Content that is misplaced in a table goes before it, after a search through all its siblings.
    insertBefore(parent, node, reference) {
      budget -= parent.childNodes.length / 100;
      defaultTreeAdapter.insertBefore(parent, node, reference);
    },
  };
  // A whole document, since parse5 takes quadratic time to move the children of a fragment.
  parse(`<!doctype html><body>${html}`, { treeAdapter });
  return body ? serialize(body) : "";
}
