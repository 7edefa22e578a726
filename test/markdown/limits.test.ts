import { expect, test } from "vitest";
import { analyze } from "../../src/markdown/analyze.ts";
import { html } from "./vault.ts";

const noWarning = (source: string) => analyze(source).warnings.length === 0;
const coloured = (code: string) => html(`\`\`\`js\n${code}\n\`\`\``).includes("hljs-");
const typeset = (tex: string) => html(`$$${tex}$$`).includes("<math");
const embedsAll = (source: string, files: Record<string, string>) =>
  !html(source, files).includes("embed-link");
const chain = (length: number) =>
  Object.fromEntries(Array.from({ length }, (_, n) => [`${n}.md`, n + 1 < length ? `![[${n + 1}]]` : "end"]));

test.each([
  ["nested quotes", 64, (n) => noWarning(`${"> ".repeat(n)}text`)],
  ["nested lists", 32, (n) => noWarning(`${"- ".repeat(n)}text`)],
  ["characters of front matter", 200_000, (n) => noWarning(`---\n${"a: ".padEnd(n - 1, "x")}\n---\n`)],
  ["levels of front matter", 32, (n) => noWarning(`---\na: ${"[".repeat(n)}1, 2${"]".repeat(n)}\n---\n`)],
  ["embeds", 1000, (n) => embedsAll("![[0]]\n\n".repeat(n), chain(1))],
  ["nested embeds", 8, (n) => embedsAll("![[0]]", chain(n))],
  ["characters of coloured code", 20_000, (n) => coloured("let a = 1;\n".repeat(n).slice(0, n))],
  ["characters in a coloured line", 1000, (n) => coloured("let a".padEnd(n, "a"))],
  ["characters in a formula", 10_000, (n) => typeset("1".repeat(n))],
  ["commands in a formula", 800, (n) => typeset("\\pi".repeat(n))],
  ["nested HTML tags", 256, (n) => !html(`${"<div>".repeat(n)}text`).includes("&lt;div")],
])("shows the most %s in full, and one more plainly", (_, most, inFull) => {
  expect([inFull(most), inFull(most + 1)]).toEqual([true, false]);
});

test.each([
  ["coloured code", `\`\`\`js\n${"let a = 1;\n".repeat(9)}\`\`\`\n`, /<code[^>]*><span/g, 99],
  ["maths", `$${"1".repeat(1000)}$\n\n`, /<math/g, 1000],
])("a page has room for about 300,000 characters of %s", (_, block, shown, length) => {
  const characters = html(block.repeat(320_000 / length)).match(shown).length * length;
  expect(characters).toBeGreaterThan(285_000);
  expect(characters).toBeLessThanOrEqual(300_000);
});

test("embeds become links after 4 million characters", () => {
  const page = html("![[Long]]\n\n".repeat(42), { "Long.md": "x".repeat(99_990) });
  expect([page.match(/class="embed"/g).length, page.match(/embed-link/g).length]).toEqual([40, 2]);
});
