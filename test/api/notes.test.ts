import { describe, expect, it } from "vitest";
import { SAVE, startServer } from "../support/server.ts";

const server = await startServer();
const saving = (client, input) => client.request(SAVE, { input });

describe("saving", () => {
  it("counts a version for each change, and keeps the text exactly", async () => {
    const wiki = await server.wiki();
    const content = "\uFEFF# Cafe\u0301\r\n\0\t😀 \r\n";
    const versions = [
      await wiki.save("A.md", "one", 0),
      await wiki.save("A.md", "one", 1),
      await wiki.save("A.md", content, 1),
    ];
    expect(versions.map(({ version }) => version)).toEqual([1, 1, 2]);
    expect((await wiki.note("A.md")).content).toBe(content);
  });

  it("takes a property's escape for half a character as U+FFFD, so that such a tag can be removed again", async () => {
    const wiki = await server.wiki({
      "A.md": '---\ntitle: "a\\ud83d"\ntags: ["\\ud83d", "\\ud83d\\ude00"]\n---\n',
    });
    const tags = ["\uFFFD", "😀"];
    expect(await wiki.note("A.md", "title tags properties")).toEqual({
      title: "a\uFFFD",
      tags,
      properties: { title: "a\uFFFD", tags },
    });
    await wiki.save("A.md", "");
    expect((await wiki.note("A.md", "tags")).tags).toEqual([]);
  });

  it.each([
    ["a stale version", "A.md", 1, 2],
    ["0 for a note that exists", "A.md", 0, 2],
    ["a version for a note that is gone", "B.md", 1, 0],
  ])("is a conflict from %s", async (_, path, baseVersion, currentVersion) => {
    const wiki = await server.wiki({ "A.md": "one" });
    await wiki.save("A.md", "two");
    const { data, errors } = await saving(wiki, { path, content: "mine", baseVersion });
    expect([data, errors[0].extensions]).toEqual([null, { code: "CONFLICT", currentVersion }]);
    expect((await wiki.note("A.md")).content).toBe("two");
  });

  it.each([0, 1])("lets exactly one of 16 concurrent saves from version %i win", async (baseVersion) => {
    const wiki = await server.wiki(baseVersion ? { "A.md": "start" } : {});
    const replies = await Promise.all(
      Array.from({ length: 16 }, (_, n) => saving(wiki, { path: "A.md", content: `${n}`, baseVersion })),
    );
    expect(replies.filter(({ code }) => code === "CONFLICT")).toHaveLength(15);
    expect(await wiki.note("A.md", "content version")).toEqual({
      content: `${replies.findIndex(({ errors }) => !errors)}`,
      version: baseVersion + 1,
    });
  });

  it("undoes every field of a mutation when one fails", async () => {
    const wiki = await server.wiki({ "A.md": "kept", "B.md": "taken" });
    const { data, errors } = await wiki.request(`mutation {
      saveNote(input: { path: "A.md", content: "lost [[B]]" }) { version }
      moveNote(from: "A.md", to: "B.md") { path } }`);
    expect([data, errors[0].extensions.code, errors[0].path]).toEqual([null, "CONFLICT", ["moveNote"]]);
    expect([await wiki.note("A.md", "content version links { target }"), await wiki.search("lost")]).toEqual([
      { content: "kept", version: 1, links: [] },
      [],
    ]);
  });

  it("stores a path in NFC, finds it in any case or form, and never overwrites a namesake in another case", async () => {
    const wiki = await server.wiki({ "Cre\u0300me/Ü.md": "kept" });
    expect(await wiki.note("CRE\u0300ME/u\u0308.MD", "path url")).toEqual({
      path: "Crème/Ü.md",
      url: "/wiki/Cr%C3%A8me/%C3%9C",
    });
    expect(await saving(wiki, { path: "crème/ü.md", content: "" })).toMatchObject({
      code: "CONFLICT",
      message: expect.stringContaining("letter case"),
    });
  });

  it.each([
    ["Note", "ends in .md"],
    ["/Note.md", "starts with /"],
    ["../Note.md", "starts with a dot"],
    [".obsidian/Note.md", "starts with a dot"],
    ["a//Note.md", "empty folder"],
    ["a\\Note.md", "backslash"],
    ["a\nb.md", "control character"],
    [`${"я".repeat(130)}.md`, "over 255 bytes"],
    ["A.md/B.md", "a file has the name of one of its folders"],
    ["Dir.md", "a folder has that name"],
  ])("refuses the path %j with the cause", async (path, cause) => {
    const wiki = await server.wiki({ "A.md": "", "Dir.md/Inner.md": "" });
    expect((await saving(wiki, { path, content: "" })).message).toContain(cause);
  });

  it("takes 5 MiB, and refuses a byte more or half a surrogate pair", async () => {
    const wiki = await server.wiki();
    const content = "Some words of a long note that goes on, and on, and ends here.\n\n".repeat(81_920);
    await wiki.save("Big.md", content);
    expect((await wiki.note("Big.md", "size")).size).toBe(5 * 1024 * 1024);
    expect((await saving(wiki, { path: "Big.md", content: `${content}x` })).code).toBe("TOO_LARGE");
    expect((await saving(wiki, { path: "Big.md", content: "\ud83d" })).code).toBe("BAD_INPUT");
  });
});

it("takes a deleted note out of reads, search, tags and links", async () => {
  const wiki = await server.wiki({ "A.md": "[[B]]", "B.md": "quince #fruit [[A]]" });
  await wiki.remove("B.md");
  expect([
    await wiki.note("B.md"),
    await wiki.search("quince"),
    (await wiki.ok("{ tags { nodes { name } } }")).tags.nodes,
  ]).toEqual([null, [], []]);
  expect(await wiki.note("A.md", "links { note { path } } backlinks { totalCount }")).toEqual({
    links: [{ note: null }],
    backlinks: { totalCount: 0 },
  });
  expect((await wiki.request('mutation { deleteNote(path: "B.md") }')).code).toBe("NOT_FOUND");
});

describe("lists", async () => {
  const notes = {
    "a.md": "#t/x kiwi [[hub]]",
    "B/c.md": "#T kiwi [[hub]] [[Nowhere]]",
    "B/D/e.md": "#t #t/x kiwi [[hub]] ![[gone.png]]",
    "B0.md": "#tt kiwi [[hub]] [[hub.md]]",
    "hub.md": "[[hub]] and [[a]]",
  };
  const wiki = await server.wiki(notes);

  async function walk(field, args, selection, pick, root = (inner) => inner) {
    const seen = [];
    for (let after = null, more = true; more; ) {
      const list = `list: ${field}(${args} first: 2, after: $after) { nodes { ${selection} } pageInfo { hasNextPage endCursor } }`;
      const data = await wiki.ok(`query ($after: String) { ${root(list)} }`, { after });
      const { nodes, pageInfo } = data.list ?? data.note.list;
      seen.push(...nodes.map(pick));
      [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
    }
    return seen;
  }
  const path = (node) => node.path ?? node.note.path;
  const hub = (inner) => `note(path: "hub.md") { ${inner} }`;

  it.each([
    ["notes", "", ["a.md", "B/c.md", "B/D/e.md", "B0.md", "hub.md"]],
    ["notes", 'folder: "b"', ["B/c.md", "B/D/e.md"]],
    ["notes", 'tag: "#T"', ["a.md", "B/c.md", "B/D/e.md"]],
    ["notes", 'tag: "t/x" folder: "B/"', ["B/D/e.md"]],
    ["folder", 'path: ""', ["a.md", "B", "B0.md", "hub.md"]],
    ["folder", 'path: "B"', ["B/c.md", "B/D"]],
    ["orphans", "", ["B/c.md", "B/D/e.md", "B0.md"]],
  ])("page through %s(%s)", async (field, args, paths) => {
    expect(await walk(field, args, "path", path)).toEqual(paths);
  });

  it("page through search hits, backlinks, tags and broken links", async () => {
    const linking = Object.keys(notes).slice(0, 4);
    expect((await walk("search", 'query: "kiwi"', "note { path }", path)).sort()).toEqual(linking.toSorted());
    expect(await walk("backlinks", "", "path", path, hub)).toEqual(linking);
    expect((await walk("mentions", "", "context", ({ context }) => context, hub))[0]).toBe("#t/x kiwi hub");
    expect(await walk("tags", "", "name count", ({ name, count }) => `${name} ${count}`)).toEqual([
      "t 2",
      "t/x 2",
      "tt 1",
    ]);
    expect(await walk("brokenLinks", "", "target", ({ target }) => target)).toEqual(["Nowhere", "gone.png"]);
  });

  it("count all pages", async () => {
    const counts =
      await wiki.ok(`{ notes(tag: "t", first: 1) { totalCount } orphans { totalCount } brokenLinks { totalCount }
      ${hub("backlinks(first: 0) { totalCount }")} }`);
    expect(JSON.stringify(counts).match(/\d+/g)).toEqual(["3", "3", "2", "4"]);
  });

  it("give the link graph, whole or around a note", async () => {
    const edges = "edges { from to }";
    const { graph, note } = await wiki.ok(
      `{ graph { ${edges} } note(path: "a.md") { near: graph { ${edges} } far: graph(depth: 2) { nodes { path } } } }`,
    );
    expect(graph.edges).toHaveLength(5);
    expect(note.near.edges).toEqual([
      { from: "a.md", to: "hub.md" },
      { from: "hub.md", to: "a.md" },
    ]);
    expect(note.far.nodes).toHaveLength(5);
  });

  it.each(['notes(after: "rubbish!")', 'search(query: "a", after: "c2EubWQ")', "notes(first: -1)"])(
    "refuse %s",
    async (field) => {
      expect((await wiki.request(`{ ${field} { pageInfo { endCursor } } }`)).code).toBe("BAD_INPUT");
    },
  );
});
