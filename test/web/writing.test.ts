import { describe, expect, test } from "vitest";
import { CHROMIUM, expectAccessible, visit } from "../support/browser.ts";
import { join } from "../support/members.ts";
import { startServer } from "../support/server.ts";
import {
  button,
  completion,
  expectStatus,
  expectText,
  givePicture,
  hold,
  member,
  PICTURE,
  saveAndStay,
  textBox,
  typeOnLine,
} from "./editor.ts";

const server = await startServer();

test("the editor sends a stranger to sign in, and tells a viewer why not", async () => {
  const wiki = await server.wiki({ "Plan.md": "" });
  const viewer = await wiki.as("viewer");
  for (const path of ["/edit/Plan", "/edit/Missing", "/new"]) {
    expect((await wiki.anonymous.http(path)).headers.location).toBe(
      `/sign-in?next=${encodeURIComponent(path)}`,
    );
    expect((await viewer.http(path)).status).toBe(403);
  }
  expect((await viewer.http("/wiki/Plan")).text).not.toContain("/edit/");
  expect((await wiki.http("/edit/.hidden")).text).toContain("starts with a dot");
  await wiki.move("Plan.md", "2030/Plan #1.md");
  expect((await wiki.http("/edit/Plan")).headers.location).toBe("/edit/2030/Plan%20%231");
});

describe.skipIf(!CHROMIUM)("in a browser", () => {
  test("a member writes a note with a link, a tag and an image", async () => {
    const { wiki, page } = await member(server, { "Trips/Packing list.md": "#travel" }, "/wiki/Trips/");
    await page.getByRole("link", { name: "New note here" }).click();
    await page.getByLabel("Name").waitFor();
    await page.keyboard.type("Lisbon\nSee [[pack");
    await completion(page, "Packing list").waitFor();
    await expectAccessible(page);
    await completion(page, "Packing list").click();
    await page.keyboard.type(" #tr");
    await completion(page, "#travel").click();
    await page.keyboard.type("\n");
    await givePicture(page, "paste", "image.png");
    await page.getByRole("region", { name: "Preview" }).locator("img").waitFor();
    await expectAccessible(page);
    await button(page, "Save").click();

    await page.waitForURL("/wiki/Trips/Lisbon");
    expect(
      await page.locator("#note img").evaluate((image) => image.decode().then(() => image.naturalWidth)),
    ).toBe(1);
    expect((await wiki.note("Trips/Lisbon.md")).content).toMatch(
      /^See \[\[Packing list\]\] #travel\n!\[\[Pasted image \d{14}\.png\]\]$/,
    );
    await expectAccessible(page);
    await page.locator("#note").getByRole("link", { name: "Packing list" }).click();
    await page.waitForURL("/wiki/Trips/Packing%20list");
  });

  test("files of one name do not replace each other, and a save waits for them", async () => {
    const { wiki, page } = await member(server, { "Plan.md": "top\n" }, "/edit/Plan");
    await givePicture(page, "drop", "map.png");
    await expectText(page, "![[map.png]]top\n");
    const held = page.waitForRequest("**/files/**");
    const release = await hold(page, "**/files/**");
    await textBox(page).press("Control+End");
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      button(page, "Attach a file").click(),
    ]);
    await chooser.setFiles({ name: "map.png", mimeType: "image/png", buffer: PICTURE });
    await held;
    await typeOnLine(page, 1, " line");
    await page.keyboard.press("Control+s");
    await expectStatus(page, "Saving…");
    release();
    await expectStatus(page, "Saved");
    expect((await wiki.note("Plan.md")).content).toBe("![[map.png]]top line\n![[map 2.png]]");
  });

  test("a file that more people could read than its note is uploaded only if the writer agrees", async () => {
    const { wiki, page } = await member(server, { "Pay.md": "x" }, "/edit/Pay", { role: "admin" });
    await wiki.ok('mutation { setRestricted(path: "Pay.md", restricted: true) { path } }');
    await givePicture(page, "paste", "slip.png");
    await page.getByText("This lets every member read").waitFor();
    await page.keyboard.press("Escape");
    await givePicture(page, "paste", "logo.png");
    await button(page, "Attach it anyway").click();
    await expectText(page, "![[logo.png]]x");
    expect((await wiki.ok("{ attachments { nodes { path } } }")).attachments.nodes).toEqual([
      { path: "attachments/logo.png" },
    ]);
  });

  test("a file waits for its note's name, and a failed upload says why and leaves the text alone", async () => {
    const { wiki, page } = await member(server, {}, "/new", { expectedErrors: /net::ERR_/ });
    await textBox(page).fill("See ");
    await givePicture(page, "paste", "map.png");
    await page.getByLabel("Name, or Folder/Name").fill("Trips/Porto");
    await button(page, "Attach").click();
    await expectText(page, "See ![[map.png]]");
    await page.route("**/files/**", (route) => route.abort());
    await givePicture(page, "paste", "view.png");
    await page
      .getByRole("dialog", { name: "view.png was not attached" })
      .getByText("The connection broke off")
      .waitFor();
    await button(page.getByRole("dialog"), "Close").click();
    await textBox(page).press("Control+Enter");
    await page.waitForURL("/wiki/Trips/Porto");
    expect((await wiki.note("Trips/Porto.md")).content).toBe("See ![[map.png]]");
    expect((await wiki.http("/files/Trips/attachments/map.png")).status).toBe(200);
  });

  test("the preview draws a diagram once, and warns of broken front matter", async () => {
    const content = "---\na: [\n---\n```mermaid\ngraph TD; A-->B\n```\n\nend";
    const { page } = await member(server, { "Plan.md": content }, "/edit/Plan");
    const preview = page.getByRole("region", { name: "Preview" });
    const diagram = await preview.locator("img.diagram").elementHandle();
    await preview.locator(".notice", { hasText: /front matter/i }).waitFor();
    await typeOnLine(page, 8, "ing");
    await preview.getByText("ending").waitFor();
    expect(await diagram.evaluate((image) => image.isConnected)).toBe(true);
  });

  test.each([
    ["CRLF and a BOM", "\uFEFFone\r\ntwo\r\nthree\r\n", "\uFEFFone\r\ntwo!\r\nnew\r\nthree\r\n"],
    [
      "mixed line endings",
      "one\r\ntwo\nthree\r\ne\u0301\u0000",
      "one\r\ntwo!\nnew\r\nthree\r\ne\u0301\u0000",
    ],
  ])("a note with %s keeps its other bytes, also through a reload", async (_, before, after) => {
    const { wiki, page } = await member(server, { "Plan.md": before }, "/edit/Plan");
    await textBox(page).waitFor();
    await saveAndStay(page);
    await typeOnLine(page, 2, "!\nnew");
    await page.reload();
    await button(page, "Save").click();
    await page.waitForURL("/wiki/Plan");
    expect(await wiki.note("Plan.md", "content version")).toEqual({ content: after, version: 2 });
  });

  test("the toolbar, shortcuts, a template and a tick in the preview change the text", async () => {
    const notes = { "Templates/Meeting.md": "---\r\ntype: meeting\r\n---\r\n## {{title}}\r\n" };
    const { wiki, page } = await member(server, notes, "/edit/Kick-off");
    await button(page, "Insert a template").click();
    await button(page, "Insert").waitFor();
    await expectAccessible(page);
    await button(page, "Insert").click();
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    await button(page, "Task list").click();
    await page.keyboard.press("Control+b");
    await page.keyboard.type("Book");
    await page.keyboard.press("End");
    await page.keyboard.type("\n");
    await page.keyboard.press("Control+k");
    await page.keyboard.type("Agenda");
    const preview = page.getByRole("region", { name: "Preview" });
    await preview.getByText("Agenda").waitFor();
    await preview.getByRole("checkbox").first().click();
    await saveAndStay(page);
    expect((await wiki.note("Kick-off.md")).content).toBe(
      "---\ntype: meeting\n---\n## Kick-off\n- [x] **Book**\n- [ ] [Agenda]()",
    );
  });

  test("a new note needs a name that is free and valid", async () => {
    const { wiki, page } = await member(server, { "Plan.md": "theirs" }, "/new");
    await textBox(page).fill("mine");
    for (const [name, message] of [
      ["", "Give the note a name"],
      ["plan", "A note with this name exists"],
      ["Plan", "A note with this name exists"],
      [".plan", "starts with a dot"],
    ]) {
      await page.getByLabel("Name").fill(name);
      await button(page, "Save").click();
      await page.getByRole("alert").filter({ hasText: message }).first().waitFor();
    }
    await page.getByLabel("Name").fill(" Work / Plan.md ");
    await button(page, "Save").click();
    await page.waitForURL("/wiki/Work/Plan");
    expect([(await wiki.note("Plan.md")).content, (await wiki.note("Work/Plan.md")).content]).toEqual([
      "theirs",
      "mine",
    ]);
  });

  test("tasks are ticked on the page, unless it is out of date or the reader may not write", async () => {
    const { wiki, page } = await member(server, { "Plan.md": "- [ ] one\r\n- [x] two\r\n" }, "/wiki/Plan");
    const boxes = page.locator("#note").getByRole("checkbox");
    await boxes.first().click();
    await boxes.last().click();
    await expect.poll(async () => (await wiki.note("Plan.md")).content).toBe("- [x] one\r\n- [ ] two\r\n");

    await wiki.save("Plan.md", "- [ ] zero\n- [ ] one\n");
    await boxes.last().click();
    await page.getByRole("dialog").getByText("Someone has changed this since").waitFor();
    expect(await page.locator("#note input").last().isChecked()).toBe(false);
    expect((await wiki.note("Plan.md")).content).toBe("- [ ] zero\n- [ ] one\n");

    const viewing = await visit(server, wiki, "/wiki/Plan", {
      as: await join(server, wiki, "vic", "viewer"),
    });
    expect(await viewing.locator("#note input").first().isDisabled()).toBe(true);
  });

  test("a note and a folder are moved, and a move that publishes asks first", async () => {
    const { wiki, page } = await member(
      server,
      { "Plan.md": "x", "Open/Index.md": "[[Plan]]" },
      "/wiki/Plan",
    );
    await wiki.publish("Open/");
    await page.getByLabel("More actions").click();
    await button(page, "Rename or move…").click();
    await page.getByLabel("Name", { exact: true }).fill("Goals");
    await page.getByRole("combobox", { name: "Folder" }).fill("Open");
    await expectAccessible(page);
    await button(page, "Move").click();
    await page.getByText('This lets anyone on the web read "Open/Goals.md".', { exact: true }).waitFor();
    expect(await wiki.note("Open/Goals.md")).toBeNull();
    await button(page, "Go ahead").click();
    await page.waitForURL("/wiki/Open/Goals");
    expect((await wiki.note("Open/Index.md")).content).toContain("Goals]]");

    await page.goto("/wiki/Open/");
    await page.getByLabel("More actions").click();
    await button(page, "Rename or move…").click();
    await page.getByLabel("Name", { exact: true }).fill("Public");
    await button(page, "Move").click();
    await page.waitForURL("/wiki/Public/");
    expect((await wiki.note("Public/Goals.md")).content).toBe("x");
  });

  test("a move leaves alone another note that has taken the path since the page was opened", async () => {
    const { wiki, page } = await member(server, { "Plan.md": "mine" }, "/wiki/Plan");
    await page.getByLabel("More actions").click();
    await button(page, "Rename or move…").click();
    await page.getByLabel("Name", { exact: true }).fill("Goals");
    await wiki.move("Plan.md", "Old plan.md");
    await wiki.save("Plan.md", "theirs");
    const answered = page.waitForResponse((response) => response.request().postData()?.includes("moveNote"));
    await button(page, "Move").click();
    await answered;
    expect(await wiki.note("Goals.md")).toBeNull();
    await page.getByText("no longer at").waitFor();
  });

  test("the key in E's place opens the editor in a layout without Latin letters, but not in Dvorak", async () => {
    const { page } = await member(server, { "Plan.md": "x" }, "/wiki/Plan");
    const opens = (key: string) =>
      page.getByRole("link", { name: "Edit" }).evaluate((link, key) => {
        let clicked = false;
        link.onclick = (event) => {
          event.preventDefault();
          clicked = true;
        };
        const { KeyboardEvent } = link.ownerDocument.defaultView;
        link.dispatchEvent(new KeyboardEvent("keydown", { key, code: "KeyE", bubbles: true }));
        return clicked;
      }, key);
    expect([await opens("у"), await opens(".")]).toEqual([true, false]);
  });
});

describe.skipIf(!CHROMIUM)("on a narrow phone", () => {
  test("turning it upright keeps the text and the graph in view", async () => {
    const [wide, narrow] = [1000, 375].map((width) => ({ width, height: 700 }));
    const { page } = await member(server, { "A.md": "[[B]]", "B.md": "" }, "/edit/A", { viewport: wide });
    await page.locator(".preview").waitFor();
    await page.setViewportSize(narrow);
    await page.locator(".preview").waitFor({ state: "detached" });
    expect(await page.locator(".cm-content").isVisible()).toBe(true);

    await page.setViewportSize(wide);
    await page.goto("/graph");
    const dots = page.locator("#graph svg a");
    await dots.first().waitFor();
    await page.setViewportSize(narrow);
    const lefts = () => dots.evaluateAll((all) => all.map((dot) => dot.getBoundingClientRect().left));
    await expect.poll(async () => Math.max(...(await lefts()))).toBeLessThan(narrow.width);
  });

  test("the buttons above a note or a folder share one line", async () => {
    const viewport = { width: 320, height: 600 };
    const { page } = await member(server, { "A/Plan.md": "## One\n## Two" }, "/", { viewport });
    for (const path of ["/wiki/A/Plan", "/wiki/A/"]) {
      await page.goto(path);
      const tops = await page
        .locator(".page-head :is(button, .button):visible")
        .evaluateAll((all) => all.map((one) => Math.round(one.getBoundingClientRect().top)));
      expect([...new Set(tops)], path).toHaveLength(1);
    }
  });
});
