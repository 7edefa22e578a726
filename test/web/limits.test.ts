import { expect, it } from "vitest";
import { scratch } from "../support/scratch.ts";
import { startServer } from "../support/server.ts";

const server = await startServer({ env: { NODE_OPTIONS: "--max-old-space-size=768" } });

const numbered = (length: number, text: (n: number) => string) => Array.from({ length }, (_, n) => text(n));
const notes = (content: string) => (count: number) =>
  Object.fromEntries(numbered(count, (n) => `F/item${n}.md`).map((path) => [path, content]));

/** The page as it is with the most items, and with one more. */
async function pagesAround(most: number, files: (count: number) => Record<string, string>, address: string) {
  const wiki = await server.wiki();
  await wiki.publish("");
  await wiki.cli("import", scratch(files(most)));
  const full = (await wiki.anonymous.http(address)).text;
  await wiki.save(...Object.entries(files(most + 1)).at(-1));
  return [full, (await wiki.anonymous.http(address)).text];
}

const itemsIn = (page: string, part: RegExp) => new Set(part.exec(page)[0].match(/item\d+/g)).size;

it.each([
  ["entries of a folder", 200, notes(""), "/wiki/F/"],
  ["recent changes", 50, notes(""), "/recent"],
  ["notes of a tag", 200, notes("#tea"), "/tags/tea"],
  ["backlinks", 50, (n) => ({ "A.md": "", ...notes("[[A]]")(n) }), "/wiki/A"],
  ["tags", 500, (n) => ({ "A.md": numbered(n, (i) => `#item${i}`).join(" ") }), "/tags"],
])("shows the most %s at once, and offers more only past that", async (_, most, files, address) => {
  const pages = await pagesAround(most, files, address);
  expect(pages.map((page) => itemsIn(page, /<main.*<\/main>/s))).toEqual([most, most]);
  expect(pages.map((page) => page.includes('rel="next">Show more'))).toEqual([false, true]);
});

it("lists 200 headings in the contents", async () => {
  const pages = await pagesAround(
    200,
    (n) => ({ "A.md": numbered(n, (i) => `## item${i}\n`).join("") }),
    "/wiki/A",
  );
  expect(pages.map((page) => itemsIn(page, /<nav id="contents".*?<\/nav>/s))).toEqual([200, 200]);
});

it("makes the sitemap an index past 5,000 notes", async () => {
  const [full, index] = await pagesAround(5000, notes(""), "/sitemap.xml");
  expect([full.match(/<url>/g)?.length, index.match(/<sitemap>/g)?.length]).toEqual([5000, 2]);
});
