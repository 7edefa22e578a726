import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, it, onTestFinished } from "vitest";
import { clientOf, startServer } from "../support/server.ts";
import { tokenFor } from "../support/tokens.ts";

const server = await startServer();

async function connect(wiki, token = wiki.token, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  const url = new URL(`http://127.0.0.1:${server.port}/t/${wiki.name}/mcp`);
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  onTestFinished(() => client.close());
  async function call(name, args) {
    const { isError, content } = await client.callTool({ name, arguments: args });
    return isError ? { error: content[0].text } : { ...JSON.parse(content[0].text), text: content[1]?.text };
  }
  return { client, call, tools: async () => (await client.listTools()).tools.map(({ name }) => name) };
}

const READS = ["search_notes", "read_note", "list_notes", "list_backlinks"];
const paths = ({ results }) => results.map(({ path }) => path);

it.each([
  ["2025-11-25", {}],
  ["2026-07-28", { versionNegotiation: { mode: "auto" } }],
])("serves every tool to a client of protocol %s", async (protocol, options) => {
  const wiki = await server.wiki({
    "Trees/Oak.md": "Acorns fall. #tree",
    "Park.md": "We sat by [[Oak]] all day.",
  });
  const { client, call, tools } = await connect(wiki, wiki.token, options);
  expect(client.getNegotiatedProtocolVersion()).toBe(protocol);
  expect(await tools()).toEqual([...READS, "save_note", "edit_note"]);
  expect((await call("search_notes", { query: "acorns" })).results).toEqual([
    { path: "Trees/Oak.md", title: "Oak", excerpt: expect.stringContaining("Acorns fall.") },
  ]);
  expect(await call("read_note", { path: "trees/oak.md" })).toMatchObject({
    path: "Trees/Oak.md",
    version: 1,
    nextOffset: null,
    text: "Acorns fall. #tree",
  });
  expect((await call("list_backlinks", { path: "Trees/Oak.md" })).results).toEqual([
    { path: "Park.md", title: "Park", context: "We sat by Oak all day." },
  ]);
  expect(await call("save_note", { path: "Trees/Ash.md", content: "Keys fall." })).toMatchObject({
    version: 1,
  });
  const edits = [{ oldText: "Keys", newText: "Leaves" }];
  expect(await call("edit_note", { path: "Trees/Ash.md", baseVersion: 1, edits })).toMatchObject({
    version: 2,
  });
  expect((await wiki.note("Trees/Ash.md")).content).toBe("Leaves fall.");
  expect(await wiki.search("leaves")).toEqual(["Trees/Ash.md"]);
  expect(paths(await call("list_notes", { folder: "Trees" }))).toEqual(["Trees/Ash.md", "Trees/Oak.md"]);
  expect(paths(await call("list_notes", { tag: "tree" }))).toEqual(["Trees/Oak.md"]);
  expect(paths(await call("list_notes", { order: "recent", first: 1 }))).toEqual(["Trees/Ash.md"]);
});

it("pages through a list, and through a long note without splitting a character", async () => {
  const long = `a${"😀".repeat(45_000)}`;
  const { call } = await connect(await server.wiki({ "A.md": long, "B.md": "", "C.md": "" }));
  const first = await call("list_notes", { first: 2 });
  const second = await call("list_notes", { first: 2, after: first.next });
  expect([paths(first), paths(second), second.next]).toEqual([["A.md", "B.md"], ["C.md"], null]);

  const parts = [];
  for (let offset = 0; offset !== null; ) {
    const part = await call("read_note", { path: "A.md", offset });
    parts.push(part.text);
    offset = part.nextOffset;
  }
  expect(parts.map((part) => part.isWellFormed())).toEqual([true, true, true]);
  expect(parts.join("")).toBe(long);
});

describe("a write", () => {
  it("never replaces text that the model has not seen, and says what to do", async () => {
    const wiki = await server.wiki({ "A.md": "one" });
    const { call } = await connect(wiki);
    await wiki.save("A.md", "one two");
    const edits = [{ oldText: "one", newText: "1" }];
    for (const [tool, args] of [
      ["save_note", { content: "mine" }],
      ["save_note", { content: "mine", baseVersion: 1 }],
      ["edit_note", { edits, baseVersion: 1 }],
    ]) {
      expect((await call(tool, { path: "A.md", ...args })).error).toMatch(
        /^CONFLICT: .*version 2.*Call read_note/,
      );
    }
    expect((await call("edit_note", { path: "A.md", edits })).error).toContain("baseVersion");
    expect((await wiki.note("A.md")).content).toBe("one two");
  });

  it("lets one of several edits of the same version through", async () => {
    const wiki = await server.wiki({ "A.md": "x" });
    const { call } = await connect(wiki);
    const results = await Promise.all(
      [0, 1, 2, 3, 4].map((n) =>
        call("edit_note", { path: "A.md", baseVersion: 1, edits: [{ oldText: "x", newText: `x${n}` }] }),
      ),
    );
    expect(results.filter(({ error }) => error?.startsWith("CONFLICT"))).toHaveLength(4);
    expect((await wiki.note("A.md")).content).toBe(`x${results.findIndex(({ version }) => version === 2)}`);
  });

  it("saves none of its edits if one does not match", async () => {
    const wiki = await server.wiki({ "A.md": "one two" });
    const edits = [
      { oldText: "one", newText: "1" },
      { oldText: "three", newText: "3" },
    ];
    const { error } = await (await connect(wiki)).call("edit_note", { path: "A.md", baseVersion: 1, edits });
    expect(error).toContain("edits[1].oldText is not in the note");
    expect(await wiki.note("A.md")).toMatchObject({ content: "one two", version: 1 });
  });
});

it("helps a model that has the wrong path or argument", async () => {
  const wiki = await server.wiki({ "Projects/Plan.md": "", "Old.md": "" });
  await wiki.move("Old.md", "New.md");
  const { call } = await connect(wiki);
  expect((await call("read_note", { path: "Plan" })).error).toContain('Similar: "Projects/Plan.md"');
  expect((await call("list_backlinks", { path: "Old.md" })).error).toContain('has moved to "New.md"');
  const stale = { path: "Old.md", content: "mine", baseVersion: 1 };
  expect((await call("save_note", stale)).error).toContain('has moved to "New.md"');
  expect((await call("read_note", { path: "-Plan" })).error).toContain('Similar: "Projects/Plan.md".');
  expect((await call("read_note", { path: "字".repeat(200) })).error).toMatch(/^NOT_FOUND/);
  expect((await call("read_note", { path: "" })).error).toContain("search_notes");
  expect((await call("read_note", { path: "New.md", offset: 5 })).error).toContain("past the note's end");
  expect((await call("save_note", { path: "Idea", content: "" })).error).toContain('did you mean "Idea.md"');
  expect((await call("list_notes", { directory: "Projects" })).error).toContain("directory");
});

describe("a token", () => {
  it("that cannot write sees no write tools, and cannot call them", async () => {
    const wiki = await server.wiki();
    for (const limits of [{ readOnly: true }, { role: "VIEWER" }]) {
      const { call, tools } = await connect(wiki, (await tokenFor(wiki, limits)).secret);
      expect(await tools()).toEqual(READS);
      await expect(call("save_note", { path: "A.md", content: "" })).rejects.toThrow("save_note not found");
    }
    expect(await wiki.note("A.md")).toBeNull();
  });

  it("for one folder learns nothing of the others", async () => {
    const wiki = await server.wiki({
      "Open/A.md": "walrus",
      "Shut/Walrus.md": "walrus [[A]]",
      "Open/B.md": "",
    });
    const { call } = await connect(wiki, (await tokenFor(wiki, { folder: "Open" })).secret);
    await wiki.move("Open/B.md", "Shut/B.md");
    const answers = await Promise.all([
      call("search_notes", { query: "walrus" }),
      call("list_notes", {}),
      call("list_backlinks", { path: "Open/A.md" }),
      call("read_note", { path: "Walrus" }),
      call("read_note", { path: "Open/B.md" }),
    ]);
    expect(paths(answers[0])).toEqual(["Open/A.md"]);
    expect(JSON.stringify(answers)).not.toContain("Shut");
    const edits = [{ oldText: "walrus", newText: "" }];
    expect((await call("edit_note", { path: "Shut/Walrus.md", baseVersion: 9, edits })).error).toMatch(
      /^NOT_FOUND/,
    );
    expect((await call("save_note", { path: "Shut/New.md", content: "" })).error).toMatch(/^FORBIDDEN/);
  });

  it("is needed, and works on the tenant's own host until it is revoked", async () => {
    const wiki = await server.wiki();
    const { secret, revoke } = await tokenFor(wiki);
    const list = (client, headers = {}) =>
      client.http("/mcp", {
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
        headers: {
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
          ...headers,
        },
      });
    const agent = clientOf(server.port, wiki.name, secret);
    expect((await list(agent)).text).toContain("edit_note");
    expect((await list(agent, { origin: "https://app.example" })).status).toBe(403);
    expect((await agent.http("/mcp", { headers: { accept: "text/event-stream" } })).status).toBe(405);
    await revoke();
    for (const client of [agent, wiki.anonymous]) {
      expect(await list(client)).toMatchObject({ status: 401, headers: { "www-authenticate": "Bearer" } });
    }
  });
});
