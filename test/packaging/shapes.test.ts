import { join } from "node:path";
import { pathToFileURL } from "node:url";
import MarkdownIt from "markdown-it";
import { expect, it } from "vitest";
import { bundle } from "../../scripts/bundle.mjs";
import { scratch } from "../support/scratch.ts";

const folder = scratch({ "package.json": '{ "type": "module" }' });
await bundle({ shaped: "test/packaging/shaped.ts" }, folder);
const built = await import(pathToFileURL(join(folder, "shaped.js")).href);

it("builds object spreads into ones that share a shape, with the same keys, order and side effects", async () => {
  const { spreads } = await import("./shaped.ts");
  expect(String(built.spreads).match(/\.\.\.null,/g)).toHaveLength(3);
  const sources = [null, undefined, 7, "ab", [1], { b: 1, a: 2 }, JSON.parse('{ "__proto__": { "a": 1 } }')];
  for (const source of sources)
    expect(JSON.stringify(built.spreads(source))).toBe(JSON.stringify(spreads(source)));
});

it("builds markdown-it with plain fields, and it parses as published", () => {
  const { StateBlock, StateInline, Token } = built.MarkdownIt;
  for (const often of [StateBlock, StateInline, Token]) expect(String(often)).not.toMatch(/defineProperty/);
  const text = "# A\n\n> *b* [c](d) `e`\n\n- f\n- ![g][h]\n\n| i |\n| - |\n\n[h]: j\n";
  expect(JSON.stringify(new built.MarkdownIt().parse(text, {}))).toBe(
    JSON.stringify(new MarkdownIt().parse(text, {})),
  );
});
