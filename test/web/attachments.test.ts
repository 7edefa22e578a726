import { describe, expect, test } from "vitest";
import { CHROMIUM, expectAccessible } from "../support/browser.ts";
import { startServer } from "../support/server.ts";
import { button, member } from "./editor.ts";

const server = await startServer();

describe.skipIf(!CHROMIUM)("an attachment's page", () => {
  test("moves it, deletes it, and restores it and its earlier versions", async () => {
    const { wiki, page } = await member(server, { "Trip.md": "[[list.txt]]" }, "/");
    const put = (path, body) => wiki.http(`/files/${path}`, { method: "PUT", body });
    const choose = async (action) => {
      await page.getByLabel("More actions").click();
      await button(page, action).click();
    };
    await put("list.txt", "first");
    await put("list.txt", "second");
    await page.goto("/wiki/");
    await page.getByRole("main").getByRole("link", { name: "list.txt" }).click();
    await page.waitForURL("/attachment/list.txt");
    await page.locator("#backlinks").getByRole("link", { name: "Trip" }).waitFor();
    expect(await page.locator("#tree [aria-current]").getAttribute("href")).toBe("/attachment/list.txt");
    await expectAccessible(page);

    await choose("Rename or move…");
    await page.getByLabel("Name", { exact: true }).fill("bags.txt");
    await button(page, "Move").click();
    await page.waitForURL("/attachment/bags.txt");
    expect((await wiki.note("Trip.md")).content).toContain("[[bags.txt]]");

    await choose("Delete…");
    await button(page, "Delete").click();
    await page.waitForURL("/trash/attachments");
    await expectAccessible(page);
    await put("bags.txt", "another");
    await button(page, "Restore").click();
    await page.getByLabel("Name", { exact: true }).fill("old.txt");
    await button(page.getByRole("dialog"), "Restore").click();
    await page.waitForURL("/attachment/old.txt");
    expect((await wiki.http("/files/old.txt")).text).toBe("second");

    await button(page.getByRole("listitem").filter({ hasText: "Version 1" }), "Restore").click();
    await page.getByText("Version 3").waitFor();
    await page.waitForLoadState();
    expect((await wiki.http("/files/old.txt")).text).toBe("first");
  });
});
