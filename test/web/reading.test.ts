import { describe, expect, it } from "vitest";
import { CHROMIUM, expectAccessible, visit } from "../support/browser.ts";
import { join } from "../support/members.ts";
import { startServer } from "../support/server.ts";

const BUDGET_BYTES = 50_000;
const PHONE = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true };
const FILLER = "A paragraph.\n\n".repeat(40);

const server = await startServer();
const wiki = await server.wiki({
  "Home.md": "See [[Tea#Brewing]], [[Coffee]] and [[Cocoa]]. #drinks",
  "Drinks/Hot/Tea.md": `---\norigin: China\ntags: [drinks]\n---\nLeaves in water.\n\n## History\n\n${FILLER}## Brewing\n\nSteep gently.\n\n${FILLER}`,
  "Drinks/Coffee.md": `Beans in water. $x^2$ Roasted.^[Not too dark, or it will taste of little else.]\n\n> [!warning] Hot\n> Sip [[Tea]].\n\n- [ ] Grind\n\n\`\`\`js\nconst cup = "${"long ".repeat(60)}"; // full\n\`\`\`\n\n| ${"wide | ".repeat(30)}\n|${"-|".repeat(30)}`,
  "Other/Chart.md": "```mermaid\ngraph LR\nA --> B\n```",
  "Other/Mixed.md": "English.\n\n- פריט\n\n> [!tip] עצה\n\n1. item",
  "Other/<img src=x>.md": "<b>Markup</b> in a name",
  "Private/Diary.md": "water",
});
await wiki.publish("");
await wiki.publish("Private", false);
const admin = await join(server, wiki, "ada", "admin");

const rowsOf = (page) => page.locator("#tree :is(a, summary):visible").allInnerTexts();

describe.skipIf(!CHROMIUM)("quick search", () => {
  it("finds and opens a note by keyboard alone", async () => {
    const page = await visit(server, wiki, "/");
    await page.keyboard.press("Control+k");
    await page.keyboard.type("wate");
    const titles = page.locator("[role=option] b");
    await expect.poll(async () => (await titles.allInnerTexts()).sort()).toEqual(["Coffee", "Tea"]);
    await expectAccessible(page);
    const second = await titles.nth(1).innerText();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForURL(`**/${second}`);
  });

  it("says when nothing matches, closes on Escape, and takes an Enter that comes before the answer", async () => {
    const page = await visit(server, wiki, "/");
    await page.keyboard.press("Meta+k");
    await page.keyboard.type("zebra");
    await page.getByText("Nothing matches “zebra”.").waitFor();
    await page.keyboard.press("Escape");
    expect(await page.getByRole("dialog").count()).toBe(0);
    await page.keyboard.press("Control+k");
    await page.keyboard.type("steep\n");
    await page.waitForURL("**/Tea");
  });
});

describe.skipIf(!CHROMIUM)("the tree", () => {
  it("opens at the page, shows names as text, and keeps folders open from page to page", async () => {
    const page = await visit(server, wiki, "/wiki/Drinks/Hot/Tea");
    await expect.poll(() => rowsOf(page)).toEqual(["Drinks", "Hot", "Tea", "Coffee", "Other", "Home"]);
    expect(await page.locator("#tree [aria-current]").innerText()).toBe("Tea");
    await page.locator("#tree summary", { hasText: "Hot" }).click();
    await page.locator("#tree summary", { hasText: "Other" }).press("Enter");
    await page.locator("#tree").getByRole("link", { name: "Mixed" }).click();
    await page.waitForURL("**/Mixed");
    await expect
      .poll(() => rowsOf(page))
      .toEqual(["Drinks", "Hot", "Coffee", "Other", "<img src=x>", "Chart", "Mixed", "Home"]);
  });

  it("forgets a member's folders when they have signed out", async () => {
    const page = await visit(server, wiki, "/wiki/Private/Diary", { as: admin });
    await expect.poll(() => rowsOf(page)).toContain("Diary");
    await page.route("**/graphql*", () => {});
    await page.context().clearCookies();
    await Promise.all([
      page.waitForRequest((request) => request.postData()?.includes("Tree")),
      page.goto("/"),
    ]);
    expect([await rowsOf(page), await page.evaluate("sessionStorage.getItem('carrel-tree')")]).toEqual([
      [],
      null,
    ]);
  });

  it("pages through a long folder, and shows the open note from the start", async () => {
    const long = await server.wiki();
    const names = Array.from({ length: 210 }, (_, n) => `${1000 + n}`);
    for (const some of [names.slice(0, 100), names.slice(100)])
      await Promise.all(some.map((name) => long.save(`${name}.md`, "")));
    await long.publish("");
    const page = await visit(server, long, "/wiki/1205");
    await expect.poll(async () => (await rowsOf(page)).slice(198)).toEqual(["1198", "1199", "1205"]);
    await page.getByRole("button", { name: "Show more" }).click();
    await expect.poll(() => rowsOf(page)).toEqual(names);
  });
});

describe.skipIf(!CHROMIUM)("a note", () => {
  it("previews a linked section under the mouse, and a linked note under the keyboard", async () => {
    const page = await visit(server, wiki, "/");
    const preview = page.getByRole("tooltip");
    await page.locator("#note a", { hasText: "Brewing" }).hover();
    expect(await preview.textContent()).toMatch(/^Tea\s*Brewing\s*Steep gently/);
    await expectAccessible(page);
    await page.mouse.move(0, 0);
    await preview.waitFor({ state: "detached" });
    await page.locator("#note a", { hasText: "Brewing" }).press("Tab");
    await expect.poll(() => preview.textContent()).toContain("Beans in water");
    await page.keyboard.press("Escape");
    expect(await preview.count()).toBe(0);
  });

  it("marks the section that is being read, and prints without the frame", async () => {
    const page = await visit(server, wiki, "/wiki/Drinks/Hot/Tea");
    await page.locator("#contents").getByText("Brewing").click();
    await expect.poll(() => page.locator("#contents [aria-current]").allInnerTexts()).toEqual(["Brewing"]);
    await page.emulateMedia({ media: "print" });
    expect(
      await page.locator("body > :visible, main > :visible").evaluateAll((all) => all.map(({ id }) => id)),
    ).toEqual(["main", "note"]);
  });

  it("draws its diagram", async () => {
    const page = await visit(server, wiki, "/wiki/Other/Chart");
    await expect
      .poll(() => page.locator("img.diagram").evaluate((image) => image.naturalWidth))
      .toBeGreaterThan(50);
  });

  it("turns each block the way of its own script", async () => {
    const page = await visit(server, wiki, "/wiki/Other/Mixed");
    const blocks = page.locator("#note :is(ul, .callout, ol)");
    expect(await blocks.evaluateAll((all) => all.map((block) => getComputedStyle(block).direction))).toEqual([
      "rtl",
      "rtl",
      "ltr",
    ]);
  });

  it("can be reached and searched for on a phone without JavaScript", async () => {
    const page = await visit(server, wiki, "/", { ...PHONE, javaScriptEnabled: false });
    await page.getByRole("button", { name: "Menu" }).click();
    await page.locator("#side").getByText("All notes").click();
    for (const name of ["Drinks", "Coffee"]) await page.locator("main").getByRole("link", { name }).click();
    expect(await page.locator("#note").innerText()).toContain("Beans in water");
    await page.getByRole("link", { name: "Search" }).click();
    await page.getByRole("searchbox").fill("steep");
    await page.keyboard.press("Enter");
    expect(await page.locator("main mark").innerText()).toBe("Steep");
  });
});

describe.skipIf(!CHROMIUM)("the graph", () => {
  it("narrows to a folder, zooms, lets a note be dragged, and opens one", async () => {
    const page = await visit(server, wiki, "/graph");
    await page.getByText("6 notes and 3 links").waitFor();
    await page.getByLabel("Folder").selectOption("Drinks");
    await page.getByText("2 notes and 1 link.").waitFor();
    const tea = page.locator("#graph").getByRole("link", { name: "Tea" });
    const start = await tea.getAttribute("transform");
    await page.getByRole("button", { name: "Zoom out" }).click();
    expect(await tea.getAttribute("transform")).not.toBe(start);
    await tea.dragTo(page.locator("#graph svg"), { targetPosition: { x: 50, y: 50 } });
    await expect
      .poll(async () => (await tea.getAttribute("transform")).match(/[\d.]+/g).map(Math.round))
      .toEqual([50, 50]);
    await tea.click();
    await page.waitForURL("**/Hot/Tea");
  });

  it("shows what is around one note", async () => {
    const page = await visit(server, wiki, "/wiki/Drinks/Coffee");
    await page.locator("#note").getByRole("link", { name: "Graph" }).click();
    await page.getByText("3 notes and 3 links").waitFor();
    expect(await page.locator("#graph .centre").getAttribute("aria-label")).toBe("Coffee");
  });
});

describe.skipIf(!CHROMIUM)("every reading page", () => {
  const PAGES = [
    "/",
    "/wiki/Drinks/Coffee",
    "/wiki/Drinks/Hot/Tea",
    "/wiki/Drinks/",
    "/tags",
    "/recent",
    "/search?q=water",
    "/graph",
    "/wiki/Cocoa",
  ];

  it.each([
    ["a member, in light, on a desktop", { as: admin }],
    ["a visitor, in dark, on a phone", { ...PHONE, colorScheme: "dark" as const }],
  ])(
    "is accessible, fits the window and keeps to the budget of script and style for %s",
    async (_, options) => {
      const page = await visit(server, wiki, "/tags/drinks", { ...options, expectedErrors: /404.*Cocoa/ });
      for (const path of PAGES) {
        await page.goto(path);
        await page.locator(path === "/graph" ? "#graph svg" : "h1").waitFor();
        await expectAccessible(page);
        const { overflow, files } = await page.evaluate(() => ({
          overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
          files: performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname),
        }));
        let bytes = 0;
        for (const file of new Set(files.filter((name) => name.startsWith("/assets/"))))
          bytes += (await wiki.http(file, { headers: { "accept-encoding": "gzip" } })).bytes.length;
        expect(overflow, path).toBe(0);
        expect(bytes, path).toBeGreaterThan(5000);
        expect(bytes, path).toBeLessThanOrEqual(BUDGET_BYTES);
      }
    },
    240_000,
  );
});
