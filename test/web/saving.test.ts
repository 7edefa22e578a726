import { describe, expect, test } from "vitest";
import { CHROMIUM, expectAccessible, visit } from "../support/browser.ts";
import { join, PASSWORD } from "../support/members.ts";
import { startServer } from "../support/server.ts";
import {
  beginComment,
  button,
  expectStatus,
  expectText,
  givePicture,
  hold,
  member,
  saveAndStay,
  textBox,
  typeOnLine,
} from "./editor.ts";

const server = await startServer();
const PLAN = { "Plan.md": "one\ntwo\nthree\n" };
const NETWORK = { expectedErrors: /net::ERR_/ };

/** Lets saves reach the server, but not their answers the browser. Returns the keys that they carried. */
async function loseAnswers(page, client) {
  const keys = new Set();
  await page.route("/graphql", async (route) => {
    const { query, variables } = route.request().postDataJSON();
    if (!query.includes("saveNote")) return route.continue();
    const key = route.request().headers()["idempotency-key"];
    await client.request(query, variables, { "idempotency-key": key });
    keys.add(key);
    await route.abort();
  });
  return keys;
}

describe.skipIf(!CHROMIUM)("typed text", () => {
  test("is erased from every tab by signing out, after a question", async () => {
    const { page } = await member(server, PLAN, "/edit/Plan");
    await typeOnLine(page, 1, " secret");
    await page.getByRole("region", { name: "Preview" }).getByText("secret").waitFor();
    const account = await page.context().newPage();
    await account.goto("/wiki/Plan");
    await beginComment(account, "secret");
    await expect.poll(() => page.evaluate("localStorage.length")).toBe(2);
    await account.goto("/account");
    await button(account, "Sign out").click();
    expect(await account.getByRole("dialog").getByRole("link").getAttribute("href")).toBe("/edit/Plan");
    await button(account, "Erase and sign out").click();
    for (const tab of [page, account]) {
      await tab.waitForURL("/sign-in");
      expect(await tab.evaluate("[localStorage.length, sessionStorage.length]")).toEqual([0, 0]);
    }
  });

  test("outlasts its session when someone else signs in and out in another tab", async () => {
    const { wiki, page } = await member(server, PLAN, "/edit/Plan");
    await typeOnLine(page, 1, " more");
    await page.getByRole("region", { name: "Preview" }).getByText("more").waitFor();
    await join(server, wiki, "bob");
    await page.context().clearCookies();
    const other = await page.context().newPage();
    await other.goto("/account");
    await signIn(other, "bob");
    await button(other, "Sign out").click();
    await page.waitForURL("/sign-in");
    await page.goto("/edit/Plan");
    await signIn(page, "ada");
    await expectText(page, "one more\ntwo\nthree\n");
  });

  test("that is discarded during an upload leaves no editor behind that keeps no draft", async () => {
    const { page } = await member(server, PLAN, "/edit/Plan");
    page.on("dialog", (question) => question.dismiss());
    await hold(page, "**/files/**");
    await typeOnLine(page, 1, " more");
    await givePicture(page, "paste", "map.png");
    await button(page, "Close").click();
    await button(page, "Discard").click();
    await page.waitForURL("/wiki/Plan");
    expect(await page.evaluate("localStorage.length")).toBe(0);
  });

  test("survives a reload and leaving the page, until it is saved or discarded", async () => {
    const { wiki, page } = await member(server, PLAN, "/wiki/Plan");
    await page.keyboard.press("e");
    await typeOnLine(page, 1, " more");
    await page.reload();
    await expectText(page, "one more\ntwo\nthree\n");
    await page.getByText("Your unsaved changes").waitFor();
    await expectAccessible(page);

    await wiki.move("Plan.md", "Goals.md");
    await page.goto("/wiki/Goals");
    await page.getByRole("link", { name: "Go on editing" }).click();
    await expectText(page, "one more\ntwo\nthree\n");
    await saveAndStay(page);
    expect(await page.evaluate("localStorage.length")).toBe(0);

    await typeOnLine(page, 2, " less");
    await button(page, "Close").click();
    await button(page, "Discard").click();
    await page.waitForURL("/wiki/Goals");
    expect(await page.evaluate("localStorage.length")).toBe(0);
    expect((await wiki.note("Goals.md")).content).toBe("one more\ntwo\nthree\n");
  });

  test("stays with its own tab, and is not shown to the browser's next user", async () => {
    const { wiki, page } = await member(server, {}, "/new");
    const other = await page.context().newPage();
    await other.goto("/new");
    await textBox(other).fill("second");
    await page.getByLabel("Name").fill("First");
    await textBox(page).fill("first");
    for (const tab of [page, other, page]) await tab.reload();
    await expectText(other, "second");
    await expectText(page, "first");
    expect(await page.getByLabel("Name").inputValue()).toBe("First");

    await join(server, wiki, "bob");
    await page.context().clearCookies();
    await page.reload();
    await signIn(page, "bob");
    await expectStatus(page, "");
  });

  test("is saved once a dropped connection is back", async () => {
    const { wiki, page } = await member(server, PLAN, "/edit/Plan", NETWORK);
    await typeOnLine(page, 1, " more");
    await page.context().setOffline(true);
    await button(page, "Save").click();
    await page.getByText("The save will be tried again").waitFor();
    await page.context().setOffline(false);
    await page.waitForURL("/wiki/Plan");
    expect(await wiki.note("Plan.md", "content version")).toEqual({
      content: "one more\ntwo\nthree\n",
      version: 2,
    });
  });

  test("is saved as it was when that was last asked for, while the server was away", async () => {
    const { wiki, page } = await member(server, PLAN, "/edit/Plan");
    await page.route("/graphql", (route) =>
      route.request().postData().includes("saveNote")
        ? route.fulfill({ headers: { "retry-after": "60" }, json: { errors: [{ message: "Busy." }] } })
        : route.continue(),
    );
    for (const line of [1, 2]) {
      await typeOnLine(page, line, " more");
      const refused = page.waitForResponse((response) => "retry-after" in response.headers());
      await page.keyboard.press("Control+s");
      await refused;
      await expectStatus(page, "Not saved");
    }
    await typeOnLine(page, 3, " half");
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.evaluate('dispatchEvent(new Event("online"))');
    await expect
      .poll(() => wiki.note("Plan.md", "content version"))
      .toEqual({ content: "one more\ntwo more\nthree\n", version: 3 });
    await expectStatus(page, "Unsaved changes");
    await expectText(page, "one more\ntwo more\nthree half\n");
  });

  test.each(["the same", "a new"])(
    "does not conflict with its own save whose answer was lost, in %s session",
    async (session) => {
      const { wiki, ada, page } = await member(server, PLAN, "/edit/Plan", NETWORK);
      const keys = await loseAnswers(page, ada);
      await typeOnLine(page, 1, " more");
      await page.keyboard.press("Control+s");
      await expectStatus(page, "Trying again…");
      await page.keyboard.type("over");
      if (session === "a new") await page.context().clearCookies();
      await page.reload();
      await page.unrouteAll({ behavior: "ignoreErrors" });
      if (session === "a new") await signIn(page, "ada");
      await textBox(page).waitFor();
      await saveAndStay(page);
      expect(keys.size).toBe(1);
      expect(await wiki.note("Plan.md", "content version")).toEqual({
        content: "one moreover\ntwo\nthree\n",
        version: 3,
      });
    },
  );

  test("is saved when that is asked for while an earlier save is under way", async () => {
    const { wiki, page } = await member(server, PLAN, "/edit/Plan");
    await typeOnLine(page, 1, " more");
    const release = await hold(page, "/graphql");
    await page.keyboard.press("Control+s");
    await expectStatus(page, "Saving…");
    await page.keyboard.type(" still");
    await page.keyboard.press("Control+Enter");
    release();
    await expect.poll(async () => (await wiki.note("Plan.md")).content).toBe("one more still\ntwo\nthree\n");
    await page.waitForURL("/wiki/Plan");
  });

  test("survives the end of the session", async () => {
    const { wiki, ada, page } = await member(server, PLAN, "/edit/Plan", { expectedErrors: /status of 401/ });
    await typeOnLine(page, 3, " more");
    await ada.ok("mutation { signOut }");
    await button(page, "Save").click();
    await expectStatus(page, "Not saved");
    const [tab] = await Promise.all([
      page.context().waitForEvent("page"),
      page.getByRole("link", { name: "Sign in again" }).click(),
    ]);
    await signIn(tab, "ada");
    await tab.waitForURL("/");
    await button(page, "Save").click();
    await page.waitForURL("/wiki/Plan");
    expect((await wiki.note("Plan.md")).content).toBe("one\ntwo\nthree more\n");
  });

  test("that the browser has no room for is announced, and can be saved", async () => {
    const { page } = await member(server, PLAN, "/edit/Plan");
    await page.evaluate(
      `for (let size = 2 ** 22, n = 0; size > 4; ) try { localStorage.setItem(n++, "x".repeat(size)) } catch { size /= 2 }`,
    );
    await typeOnLine(page, 1, " more");
    await page.getByText("Save before you leave").waitFor();
    await saveAndStay(page);
  });
});

async function signIn(page, login) {
  await page.locator("[name=login]").fill(login);
  await page.locator("[name=password]").fill(PASSWORD);
  await page.keyboard.press("Enter");
}

describe.skipIf(!CHROMIUM)("when two people edit one note", () => {
  test("separate changes merge, and overlapping ones are shown side by side", async () => {
    const { wiki, page: ada } = await member(
      server,
      { "Plan.md": "\uFEFFone\r\ntwo\r\n\r\nthree\r\n" },
      "/edit/Plan",
    );
    const bob = await visit(server, wiki, "/edit/Plan", { as: await join(server, wiki, "bob") });
    await typeOnLine(ada, 1, " by Ada");
    await typeOnLine(bob, 4, " by Bob");
    await saveAndStay(ada);
    await saveAndStay(bob);
    await expectText(bob, "one by Ada\ntwo\n\nthree by Bob\n");
    await bob.getByText("the changes that ada saved").waitFor();

    await typeOnLine(bob, 2, "fold");
    await saveAndStay(bob);
    await typeOnLine(ada, 2, "some");
    await button(ada, "Save").click();
    const sides = ada.getByRole("dialog").getByRole("figure");
    await expect
      .poll(() => sides.allTextContents())
      .toEqual(["Yourstwosome\r\n", "Theirs, last saved by bobtwofold\r\n"]);
    await expectAccessible(ada);
    await button(ada, "Cancel").click();
    await expectText(ada, "one by Ada\ntwosome\n\nthree\n");

    await button(ada, "Save").click();
    await ada.getByLabel("Keep both").check();
    await button(ada, "Merge").click();
    await ada.waitForURL("/wiki/Plan");
    expect((await wiki.note("Plan.md")).content).toBe(
      "\uFEFFone by Ada\r\ntwosome\r\ntwofold\r\n\r\nthree by Bob\r\n",
    );
  });

  test("a save follows a note that has moved, and offers to write one that was deleted", async () => {
    const { wiki, page } = await member(server, PLAN, "/edit/Plan");
    await typeOnLine(page, 1, " more");
    await wiki.move("Plan.md", "Goals.md");
    await saveAndStay(page);
    expect(page.url()).toMatch(/\/edit\/Goals$/);
    expect(await wiki.note("Plan.md")).toBeNull();

    await wiki.remove("Goals.md");
    await typeOnLine(page, 2, " more");
    await button(page, "Save").click();
    await button(page, "Save as a new note").click();
    await page.waitForURL("/wiki/Goals");
    expect((await wiki.note("Goals.md")).content).toBe("one more\ntwo more\nthree\n");
  });

  test("a save does not overwrite another note that has taken the path", async () => {
    const { wiki, page } = await member(server, PLAN, "/edit/Plan");
    await typeOnLine(page, 1, " more");
    await wiki.remove("Plan.md");
    await wiki.save("Plan.md", "another");
    await button(page, "Save").click();
    await button(page, "Save as a new note").click();
    await page.getByText("Choose another name").waitFor();
    await page.getByLabel("Name").fill("Old plan");
    await saveAndStay(page);
    expect((await wiki.note("Plan.md")).content).toBe("another");
    expect((await wiki.note("Old plan.md")).content).toBe("one more\ntwo\nthree\n");
  });

  test("two who create the same note can merge their texts, and look before saving", async () => {
    const { wiki, page } = await member(server, {}, "/edit/Plan");
    await textBox(page).fill("mine");
    await wiki.save("Plan.md", "theirs");
    await button(page, "Save").click();
    await button(page, "Merge with it").click();
    await page.getByLabel("Keep both").check();
    await page.getByLabel("Let me edit the result").check();
    await button(page, "Merge").click();
    await expectText(page, "mine\ntheirs");
    expect((await wiki.note("Plan.md")).content).toBe("theirs");
    await button(page, "Save").click();
    await page.waitForURL("/wiki/Plan");
    expect((await wiki.note("Plan.md")).content).toBe("mine\ntheirs");
  });
});
