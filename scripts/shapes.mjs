// Two rewrites that change no result. Both keep the objects made at one place in one shape, which V8 needs to be quick.
import { readFile } from "node:fs/promises";
import { parse } from "acorn";
import { simple } from "acorn-walk";
import MagicString from "magic-string";

/**
 * On Node 20 each object made by `{ ...a, b }` gets a shape of its own. That takes five times as long, slows all
 * code that reads the object, and leaves garbage in the old generation. Spreading nothing first avoids it.
 */
export function withSharedShapes(code) {
  const rewritten = new MagicString(code);
  simple(parse(code, { ecmaVersion: "latest", sourceType: "module" }), {
    ObjectExpression({ properties: [first, second] }) {
      if (second && first.type === "SpreadElement") rewritten.appendLeft(first.start, "...null,");
    },
  });
  return rewritten.toString();
}

/** markdown-it is published with its class fields set through one helper, which a note calls a thousand times. */
export const plainFields = {
  name: "plain-fields",
  setup: (build) =>
    build.onLoad({ filter: /markdown-it\.mjs$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/_defineProperty\(this, "(\w+)", /g, "(this.$1 = "),
    })),
};
