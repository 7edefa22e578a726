import { describe, expect, it } from "vitest";
import { CHROMIUM, visit } from "../support/browser.ts";
import { scratch } from "../support/scratch.ts";
import { startServer } from "../support/server.ts";
import { button, member } from "./editor.ts";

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

describe.skipIf(!CHROMIUM)("in a browser", () => {
  it.each(["/graph", "/graph/A"])(
    "%s draws 500 notes, and says so only if there are more",
    async (address) => {
      const wiki = await server.wiki({ "A.md": "" });
      await wiki.publish("");
      await wiki.cli("import", scratch(notes("[[A]]")(499)));
      const page = await visit(server, wiki, address);
      const drawn = async () => [
        (await page.getByText(/\d notes and/).innerText()).split(".")[0],
        await page.locator("#graph a").count(),
      ];
      expect(await drawn()).toEqual(["500 notes and 499 links", 500]);
      await wiki.save("More.md", "[[A]]");
      await page.reload();
      expect(await drawn()).toEqual(["The first 500 notes and 499 links", 500]);
    },
  );

  it("the editor opens 200,000 characters with their preview, and previews more on request", async () => {
    const text = (length: number) => "End".padStart(length, `${"word ".repeat(200)}\n\n`);
    const { page } = await member(server, { "A.md": text(200_000), "B.md": text(200_001) }, "/edit/A");
    const previewed = () => page.locator(".panes.both .prose").getByText(/End$/).waitFor();
    await previewed();
    await page.goto("/edit/B");
    expect(await button(page, "Preview").getAttribute("aria-pressed")).toBe("false");
    await button(page, "Preview").click();
    await previewed();
  });
});
