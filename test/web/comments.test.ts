import { describe, expect, test } from "vitest";
import { CHROMIUM, expectAccessible, visit } from "../support/browser.ts";
import { join } from "../support/members.ts";
import { startServer } from "../support/server.ts";
import { beginComment, button, hold, member } from "./editor.ts";

const server = await startServer();

function expectComments(page, bodies) {
  return expect.poll(() => page.locator(".remark > p").allTextContents()).toEqual(bodies);
}

describe.skipIf(!CHROMIUM)("in a browser", () => {
  test("members comment, reply, edit, resolve, reopen and delete", async () => {
    const { wiki, page: ada } = await member(server, { "Plan.md": "# Comments" }, "/wiki/Plan");
    await beginComment(ada, "Is <b>this</b> right?");
    await ada.reload();
    await button(ada, "Comment").click();
    await expectComments(ada, ["Is <b>this</b> right?"]);

    const vic = await visit(server, wiki, "/wiki/Plan", { as: await join(server, wiki, "vic", "viewer") });
    await button(vic, "Reply").click();
    await vic.getByLabel("Your reply").fill("No");
    await expectAccessible(vic);
    await vic.keyboard.press("Control+Enter");
    await button(vic, "Edit").click();
    await vic.getByLabel("Your comment").fill("Yes");
    await button(vic, "Save").click();
    await expectComments(vic, ["Is <b>this</b> right?", "Yes"]);
    expect(await button(vic, "Resolve").count()).toBe(0);

    await button(ada, "Resolve").click();
    await ada.getByText("Resolved by ada").click();
    await expectAccessible(ada);
    await button(ada, "Reopen").click();
    await button(ada, "Resolve").waitFor();
    await button(ada, "Delete").click();
    await button(ada.getByRole("dialog"), "Delete").click();
    await ada.getByText("This comment was deleted").waitFor();
    await expectComments(ada, ["Yes"]);
  });

  test("an unsent comment outlasts its tab, and goes with its note and not with the path", async () => {
    const { wiki, page } = await member(server, { "Plan.md": "" }, "/wiki/Plan", { role: "viewer" });
    await beginComment(page, "Long thoughts");
    await wiki.move("Plan.md", "Goals.md");
    await wiki.save("Plan.md", "another");
    await button(page, "Comment").click();
    await page.getByText("Someone has changed this since").waitFor();
    expect(await wiki.note("Plan.md", "threads { totalCount }")).toEqual({ threads: { totalCount: 0 } });

    const later = await page.context().newPage();
    await page.close();
    await later.goto("/wiki/Goals");
    await button(later, "Comment").click();
    await expectComments(later, ["Long thoughts"]);
  });

  test("an unsent comment outlasts a reload after another tab has cancelled its copy", async () => {
    const { page } = await member(server, { "Plan.md": "" }, "/wiki/Plan");
    await beginComment(page, "Long thoughts");
    const other = await page.context().newPage();
    await other.goto("/wiki/Plan");
    await button(other, "Cancel").click();
    await expect.poll(() => page.evaluate("localStorage.length")).toBe(0);
    await page.reload();
    expect(await page.getByLabel("Your comment").inputValue()).toBe("Long thoughts");
  });

  test("signing out asks before it erases an unsent comment", async () => {
    const { page } = await member(server, { "Plan.md": "" }, "/wiki/Plan");
    await beginComment(page, "<b>Long</b> thoughts");
    const account = await page.context().newPage();
    await account.goto("/account");
    await button(account, "Sign out").click();
    expect(await account.getByRole("dialog").getByRole("listitem").textContent()).toBe(
      "An unsent comment: <b>Long</b> thoughts",
    );
    await button(account, "Erase and sign out").click();
    await page.waitForURL("/sign-in");
    expect(await page.evaluate("localStorage.length")).toBe(0);
  });

  test("a comment that the browser cannot keep holds the page, and can be sent", async () => {
    const { page } = await member(server, { "Plan.md": "" }, "/");
    await page.addInitScript(
      'Object.defineProperty(window, "localStorage", { get() { throw new DOMException("No", "SecurityError"); } })',
    );
    const mayLeave = () => page.evaluate('dispatchEvent(new Event("beforeunload", { cancelable: true }))');
    await page.goto("/wiki/Plan");
    await beginComment(page, "Long thoughts");
    await page.getByText("This browser cannot keep the comment").waitFor();
    expect(await mayLeave()).toBe(false);
    await button(page, "Comment").click();
    await expectComments(page, ["Long thoughts"]);
    await expect.poll(mayLeave).toBe(true);
  });

  test("a button whose script has gone says so", async () => {
    const expectedErrors = /status of 404|dynamically imported module/;
    const { page } = await member(server, { "Plan.md": "" }, "/wiki/Plan", { expectedErrors });
    await page.route("/assets/*.js", (route) => route.fulfill({ status: 404 }));
    await button(page, "Add a comment").click();
    await expect
      .poll(() => page.getByRole("alert").allTextContents())
      .toEqual(["A part of this page could not be loaded. Reload the page and try again."]);
  });

  test("a reply takes no more text while it is sent, and the threads stay if their note has moved", async () => {
    const { wiki, page } = await member(server, { "Plan.md": "" }, "/");
    await wiki.ok('mutation { addComment(path: "Plan.md", body: "First") { id } }');
    await page.goto("/wiki/Plan");
    await button(page, "Reply").click();
    await page.getByLabel("Your reply").fill("Second");
    await wiki.move("Plan.md", "Goals.md");
    const release = await hold(page, "/graphql");
    await page.keyboard.press("Control+Enter");
    await page.keyboard.type(" thoughts");
    expect(await page.getByLabel("Your reply").inputValue()).toBe("Second");
    release();
    await page.getByText("This is no longer here").waitFor();
    await expectComments(page, ["First"]);
    await page.reload();
    await expectComments(page, ["First", "Second"]);
  });

  test("a thread longer than a page is shown whole", async () => {
    const { wiki, page } = await member(server, { "Plan.md": "" }, "/");
    const { addComment } = await wiki.ok('mutation { addComment(path: "Plan.md", body: "0") { id } }');
    const bodies = Array.from({ length: 55 }, (_, n) => String(n));
    await wiki.ok(
      `mutation { ${bodies.slice(1).map((n) => `r${n}: replyToComment(id: ${addComment.id}, body: "${n}") { id }`)} }`,
    );
    await page.goto("/wiki/Plan");
    await expectComments(page, bodies);
  });
});
