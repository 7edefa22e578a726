import Database from "better-sqlite3";
import { afterAll, describe, expect, test } from "vitest";
import { startServer } from "../support/server.ts";
import { startStandIn, TOKEN } from "./stand-in.ts";

const standIn = await startStandIn();
const server = await startServer({ args: ["--telegram-api", standIn.url, "--log-level", "debug"] });

afterAll(() => {
  expect(standIn.violations).toEqual([]);
  expect(JSON.stringify(server.output)).not.toContain("hush");
});

const SET = "mutation ($input: TelegramInput!) { setTelegram(input: $input) { channel siteUrl timeZone } }";
const asking = (text: string, value = "true") => `---\ntelegram: ${value}\n---\n${text}`;

/** A wiki whose folder `open` is public. */
async function setUp({ connected = true } = {}) {
  const wiki = await server.wiki({ "open/index.md": "" });
  await wiki.publish("open");
  const chat = standIn.addChat();
  const connect = (more = {}) => wiki.ok(SET, { input: { botToken: TOKEN, channel: chat.name, ...more } });
  if (connected) await connect();
  const status = async (path = "open/a.md") =>
    (await wiki.note(path, "telegram { state error dueAt messageId }")).telegram;
  return {
    wiki,
    chat,
    connect,
    status,
    state: async (path?: string) => (await status(path))?.state,
    texts: () => chat.messages.map(({ text }) => text),
    request: (more = "") => wiki.request(`mutation { postToTelegram(path: "open/a.md" ${more}) { state } }`),
  };
}

describe.concurrent("Telegram", () => {
  test("a burst of saves, one of them during the send, makes one post that ends as the last", async ({
    expect,
  }) => {
    const { wiki, chat, status, texts } = await setUp();
    const saved = new Promise((resolve) =>
      chat.script.push(async () => {
        for (let n = 2; n <= 20; n++) await wiki.save("open/a.md", asking(`draft ${n}`));
        resolve(null);
      }),
    );
    await wiki.save("open/a.md", asking("draft 1"));
    await saved;
    await expect.poll(status).toMatchObject({ state: "POSTED", messageId: 1 });
    expect(texts()).toEqual(["a\n\ndraft 20"]);
    expect(chat.calls.map(({ method }) => method)).toEqual(["sendMessage", "editMessageText"]);
  });

  test("comments and private embeds stay out, and a save that changes only those succeeds", async ({
    expect,
  }) => {
    const { wiki, chat, state, texts } = await setUp();
    await wiki.save("closed.md", "---\ntitle: classified\n---\nclassified");
    await wiki.save("open/part.md", "shared %%classified%%");
    const body = "Hello %%classified%%\n\n![[closed]]\n\n![[part]]";
    await wiki.save("open/a.md", asking(body));
    await expect.poll(state).toBe("POSTED");
    expect(texts()).toEqual(["a\n\nHello\n\nclosed\n\npart\n\nshared"]);
    await wiki.save("open/a.md", asking(`${body}\n\n%%more%%`));
    await expect.poll(state).toBe("POSTED");
    expect(chat.calls).toHaveLength(2);
  });

  test("a private note waits, and is posted once it is moved into a public folder", async ({ expect }) => {
    const { wiki, chat, state, texts } = await setUp();
    await wiki.save("a.md", asking("text"));
    expect(await state("a.md")).toBe("PRIVATE");
    expect(chat.calls).toEqual([]);
    await wiki.ok('mutation { moveNote(from: "a.md", to: "open/a.md", confirm: true) { path } }');
    await expect.poll(texts).toEqual(["a\n\ntext"]);
  });

  test("a note made private while it waits in the queue is neither posted nor edited", async ({ expect }) => {
    const { wiki, chat, state } = await setUp();
    await wiki.save("open/a.md", asking("one"));
    await expect.poll(state).toBe("POSTED");
    await wiki.ok("mutation { pauseQueue(paused: true) { paused } }");
    await wiki.save("open/a.md", asking("two"));
    await wiki.save("open/b.md", asking("new"));
    await wiki.publish("open", false);
    await wiki.ok("mutation { pauseQueue(paused: false) { paused } }");
    await expect.poll(async () => [await state(), await state("open/b.md")]).toEqual(["PRIVATE", "PRIVATE"]);
    expect(chat.calls).toHaveLength(1);
  });

  test("a post waits for its time, in the channel's zone, and follows a change of time", async ({
    expect,
  }) => {
    const { wiki, chat, connect, status, state } = await setUp();
    await wiki.save("open/a.md", asking("", "2099-01-31 09:00"));
    expect(await status()).toMatchObject({ state: "SCHEDULED", dueAt: "2099-01-31T09:00:00.000Z" });
    await connect({ timeZone: "Asia/Tokyo" });
    expect(await status()).toMatchObject({ dueAt: "2099-01-31T00:00:00.000Z" });
    const soon = Math.ceil(Date.now() / 1000) * 1000 + 2000;
    await wiki.save("open/a.md", asking("", new Date(soon).toISOString()));
    await expect.poll(state).toBe("POSTED");
    expect(chat.calls[0].at).toBeGreaterThanOrEqual(soon);
  });

  test("a bad value or an outsize note is saved, and its author is told why it is not posted", async ({
    expect,
  }) => {
    const { wiki, status } = await setUp();
    await wiki.save("open/a.md", asking("", "next week"));
    expect(await status()).toMatchObject({ state: "INVALID", error: expect.stringContaining('"next week"') });
    await wiki.save("open/a.md", asking("").padEnd(512 * 1024 + 1, "word "));
    await expect.poll(status).toMatchObject({ state: "FAILED", error: expect.stringContaining("512 KiB") });
    await wiki.save("open/a.md", "no front matter");
    expect(await status()).toBeNull();
  });

  test("a note of 512 KiB is posted", async ({ expect }) => {
    const { wiki, texts } = await setUp();
    await wiki.save("open/a.md", asking("").padEnd(512 * 1024, "word "));
    await expect.poll(texts).toEqual([expect.stringContaining("word word")]);
  });

  test("a move edits the post, and a delete leaves it", async ({ expect }) => {
    const { wiki, chat, connect, state, texts } = await setUp();
    await connect({ siteUrl: "https://wiki.example/" });
    await wiki.save("open/a.md", asking("text"));
    await expect.poll(state).toBe("POSTED");
    await wiki.move("open/a.md", "open/b.md");
    await expect.poll(() => state("open/b.md")).toBe("POSTED");
    expect(chat.messages[0].entities.at(-1).url).toBe("https://wiki.example/wiki/open/b");
    await wiki.remove("open/b.md");
    await wiki.save("open/a.md", asking("other"));
    await expect.poll(state).toBe("POSTED");
    expect(texts()).toEqual(["b\n\ntext\n\nRead on the wiki", "a\n\nother\n\nRead on the wiki"]);
  });

  test("notes that asked before the channel was connected are held until released", async ({ expect }) => {
    const { wiki, connect, state, texts, request } = await setUp({ connected: false });
    for (const name of "abc") await wiki.save(`open/${name}.md`, asking("old"));
    await wiki.save("open/later.md", asking("", "2099-01-01"));
    expect(await state()).toBe("NOT_CONNECTED");
    await connect();
    await wiki.save("open/c.md", asking("a typo mended"));
    await wiki.publish("");
    expect([await state(), await state("open/c.md"), await state("open/later.md")]).toEqual([
      "HELD",
      "HELD",
      "SCHEDULED",
    ]);
    await request();
    await wiki.save("open/b.md", asking("old", "now"));
    await expect.poll(texts).toEqual(["a\n\nold", "b\n\nold"]);
    expect(await state("open/c.md")).toBe("HELD");
  });

  test("a post is made once, although the tenant's file is locked when it is to be recorded", async ({
    expect,
  }) => {
    const { wiki, chat, state, texts } = await setUp();
    const db = new Database(wiki.file);
    chat.script.push(() => void db.exec("BEGIN IMMEDIATE"));
    await wiki.save("open/a.md", asking("once"));
    await expect.poll(texts).toHaveLength(1);
    // The second of these is refused well after the record of the post has been.
    for (const _ of [1, 2]) expect((await wiki.request("mutation { __typename }")).code).toBe("BUSY");
    db.close();
    await expect.poll(state).toBe("POSTED");
    expect(texts()).toEqual(["a\n\nonce"]);
  }, 120_000);

  test("retry_after holds the whole channel, and a server's error is tried again", async ({ expect }) => {
    const { wiki, chat, status, texts } = await setUp();
    chat.script.push(
      () => ({ retryAfter: 5 }),
      () => ({ status: 502, description: `No route for /bot${TOKEN}` }),
    );
    await wiki.save("open/a.md", asking("one"));
    await expect
      .poll(status)
      .toMatchObject({ state: "QUEUED", error: expect.stringContaining("retry after 5") });
    await expect.poll(status).toMatchObject({ error: "Telegram answered 502: No route for /bot123456:***" });
    await wiki.save("open/b.md", asking("two"));
    await expect.poll(texts).toEqual(["a\n\none", "b\n\ntwo"]);
    expect(chat.calls[1].at - chat.calls[0].at).toBeGreaterThanOrEqual(5000);
  });

  test.for([
    [{ botToken: `9${TOKEN}` }, "401: Unauthorized"],
    [{ channel: "@nowhere" }, "400: Bad Request: chat not found"],
    [{}, "403: Forbidden: bot is not a member"],
  ])(
    "a refusal is given up with its reason, and can be tried again (%#)",
    async ([settings, reason], { expect }) => {
      const { wiki, chat, connect, status, state, request } = await setUp();
      await connect(settings);
      if (reason.startsWith("403")) chat.script.push(() => ({ status: 403, description: reason.slice(5) }));
      await wiki.save("open/a.md", asking(""));
      const error = `Telegram answered ${reason}`;
      await expect.poll(status).toMatchObject({ state: "FAILED", error });
      await expect
        .poll(() => wiki.ok("{ jobs(state: FAILED) { nodes { error attempts } } }"))
        .toEqual({ jobs: { nodes: [{ error, attempts: 1 }] } });
      await connect();
      await request();
      await expect.poll(state).toBe("POSTED");
    },
  );

  test("a post that was deleted in the channel comes back only when asked for anew", async ({ expect }) => {
    const { wiki, chat, status, state, request } = await setUp();
    await wiki.save("open/a.md", asking("one"));
    await expect.poll(state).toBe("POSTED");
    chat.messages[0] = null;
    await wiki.save("open/a.md", asking("two"));
    await expect.poll(status).toMatchObject({ state: "FAILED", error: expect.stringContaining("not found") });
    await request("anew: true");
    await expect.poll(status).toMatchObject({ state: "POSTED", messageId: 2 });
  });

  test("after disconnecting and connecting again, a save edits the old post", async ({ expect }) => {
    const { wiki, connect, state, texts, request } = await setUp();
    await wiki.save("open/a.md", asking("one"));
    await expect.poll(state).toBe("POSTED");
    await wiki.ok("mutation { disconnectTelegram }");
    expect(await wiki.ok("{ telegram { channel } }")).toEqual({ telegram: null });
    expect((await request()).code).toBe("CONFLICT");
    await connect();
    await wiki.save("open/a.md", asking("two"));
    await expect.poll(texts).toEqual(["a\n\ntwo"]);
  });

  test("bad settings are refused by name, and only the right roles get in", async ({ expect }) => {
    const { wiki } = await setUp();
    for (const input of [
      { botToken: "hush/../x" },
      { channel: "my channel" },
      { siteUrl: "wiki" },
      { timeZone: "Mars" },
    ]) {
      const { code, message } = await wiki.request(SET, { input });
      expect([code, message.split(" ")[0]]).toEqual(["BAD_INPUT", Object.keys(input)[0]]);
      expect(message).not.toContain("hush");
    }
    const editor = await wiki.as("editor");
    for (const operation of ["{ telegram { channel } }", "mutation { disconnectTelegram }", SET]) {
      expect((await editor.request(operation, { input: {} })).code).toBe("FORBIDDEN");
    }
    const viewer = await wiki.as("viewer");
    expect((await viewer.request('mutation { postToTelegram(path: "open/index.md") { state } }')).code).toBe(
      "FORBIDDEN",
    );
    const outsider = await wiki.anonymous.request('{ note(path: "open/index.md") { telegram { state } } }');
    expect(outsider.code).toBe("UNAUTHENTICATED");
  });
});
