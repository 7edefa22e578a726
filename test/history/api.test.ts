import { beforeAll, expect, test } from "vitest";
import { SAVE, type Server, startServer } from "../support/server.ts";

let server: Server;
beforeAll(async () => {
  server = await startServer();
});

const RESTORE = `mutation ($id: ID!, $to: String, $confirm: Boolean) {
  restoreNote(id: $id, to: $to, confirm: $confirm) { id path version content revisions { nodes { content } } } }`;
const restrict = (wiki, path) =>
  wiki.ok("mutation ($path: String!) { setRestricted(path: $path, restricted: true) { path } }", { path });
const trashOf = async (client) => (await client.ok("{ trash { totalCount nodes { path } } }")).trash;
const changesOf = async (client, folder?: string) =>
  (
    await client.ok(
      "query ($folder: String) { recentChanges(folder: $folder) { nodes { action path oldPath } } }",
      { folder },
    )
  ).recentChanges.nodes.map((change) => Object.values(change).join(" ").trim());

async function trashed(wiki, path) {
  const { id } = await wiki.note(path, "id");
  await wiki.remove(path);
  return id;
}

test("a note lists its versions with author and time, a page at a time", async () => {
  const wiki = await server.wiki({ "a.md": "\uFEFFone\r\n" });
  const editor = await wiki.as("editor");
  await editor.save("a.md", "two");
  await wiki.save("a.md", "three");
  const fields = "{ nodes { version author at size content } pageInfo { endCursor } }";
  const first = (await editor.note("a.md", `revisions(first: 1) ${fields}`)).revisions;
  const rest = (await editor.note("a.md", `revisions(after: "${first.pageInfo.endCursor}") ${fields}`))
    .revisions;
  const at = expect.stringMatching(/^\d{4}-.+Z$/);
  expect([...first.nodes, ...rest.nodes]).toEqual([
    { version: 3, author: "admin", at, size: 5, content: "three" },
    { version: 2, author: "editor", at, size: 3, content: "two" },
    { version: 1, author: "admin", at, size: 8, content: "\uFEFFone\r\n" },
  ]);
  expect(await wiki.note("a.md", "revision(version: 4) { version }")).toEqual({ revision: null });
});

test("a diff marks the words that changed", async () => {
  const wiki = await server.wiki({ "a.md": "Top\nthe red fox\n" });
  await wiki.save("a.md", "Top\nthe old grey fox\n");
  const note = await wiki.note(
    "a.md",
    `revision(version: 1) { diff { added } }
    diff(from: 1) { added removed hunks { nodes { lines { kind parts { text changed } } } } }`,
  );
  const shown = note.diff.hunks.nodes[0].lines.map(
    ({ kind, parts }) =>
      `${kind} ${parts.map(({ text, changed }) => (changed ? `[${text}]` : text)).join("")}`,
  );
  expect(shown).toEqual(["SAME Top\n", "REMOVED the [red] fox\n", "ADDED the [old grey] fox\n"]);
  expect(note).toMatchObject({ diff: { added: 1, removed: 1 }, revision: { diff: { added: 2 } } });
  expect((await wiki.request('{ note(path: "a.md") { diff(from: 9) { added } } }')).code).toBe("NOT_FOUND");
});

test("restoring a revision makes a new version, unless the note has changed or the caller may not write", async () => {
  const wiki = await server.wiki({ "a.md": "heron" });
  await wiki.save("a.md", "stork");
  const restore = (client, version, base) =>
    client.request(
      `mutation { restoreRevision(path: "A.md", version: ${version}, baseVersion: ${base}) { version content } }`,
    );
  expect((await restore(wiki, 1, 1)).code).toBe("CONFLICT");
  expect((await restore(wiki, 0, 2)).code).toBe("BAD_INPUT");
  expect((await restore(await wiki.as("viewer"), 1, 2)).code).toBe("FORBIDDEN");
  expect((await restore(wiki, 1, 2)).data.restoreRevision).toEqual({ version: 3, content: "heron" });
  expect(await wiki.search("heron")).toEqual(["a.md"]);
});

test("a save that met a conflict is merged and saved, even after a move", async () => {
  const wiki = await server.wiki({ "a.md": "one\ntwo\n" });
  await wiki.save("a.md", "ONE\ntwo\n");
  const input = { path: "a.md", content: "one\nTWO\n", baseVersion: 1 };
  expect((await wiki.request(SAVE, { input })).code).toBe("CONFLICT");
  await wiki.move("a.md", "b.md");
  const MERGE = `query ($path: String!, $content: String!, $baseVersion: Int!) {
    merge(path: $path, content: $content, baseVersion: $baseVersion) {
      clean content version note { path } conflicts { base theirs yours } regions { text conflict { yours } } } }`;
  const { merge } = await wiki.ok(MERGE, input);
  expect(merge).toMatchObject({ clean: true, content: "ONE\nTWO\n", conflicts: [] });
  expect(await wiki.save(merge.note.path, merge.content, merge.version)).toMatchObject({
    path: "b.md",
    version: 3,
  });
  expect((await wiki.ok(MERGE, { ...input, baseVersion: 2, content: "ONE\n2\n" })).merge).toMatchObject({
    clean: false,
    conflicts: [{ base: "two\n", theirs: "TWO\n", yours: "2\n" }],
    regions: [
      { text: "ONE\n", conflict: null },
      { text: null, conflict: { yours: "2\n" } },
    ],
  });
  expect((await wiki.request(MERGE, { ...input, baseVersion: 7 })).code).toBe("NOT_FOUND");
});

test("a note comes back from the trash with its id, history, links, properties and search terms", async () => {
  const wiki = await server.wiki({ "a.md": "first", "b.md": "[[a]]" });
  const content = "---\nkind: bird\n---\nheron";
  await wiki.save("a.md", content);
  const id = await trashed(wiki, "a.md");
  expect(
    (await wiki.ok(`{ trashedNote(id: ${id}) { content deletedBy revision(version: 1) { content } } }`))
      .trashedNote,
  ).toEqual({ content, deletedBy: "admin", revision: { content: "first" } });

  expect((await wiki.ok(RESTORE, { id })).restoreNote).toEqual({
    id,
    path: "a.md",
    version: 2,
    content,
    revisions: { nodes: [{ content }, { content: "first" }] },
  });
  expect(await wiki.note("b.md", "links { note { id } }")).toEqual({ links: [{ note: { id } }] });
  expect(await wiki.search("heron")).toEqual(["a.md"]);
  expect(
    (await wiki.ok('{ notes(where: {property: "kind", equals: "bird"}) { totalCount } }')).notes.totalCount,
  ).toBe(1);
  expect((await wiki.save("a.md", "third", 2)).version).toBe(3);
  expect((await trashOf(wiki)).totalCount).toBe(0);
});

test("a note whose path is taken stays in the trash until it is given another", async () => {
  const wiki = await server.wiki({ "a.md": "old" });
  const id = await trashed(wiki, "a.md");
  await wiki.save("A.md", "new");
  expect((await wiki.request(RESTORE, { id })).code).toBe("CONFLICT");
  expect((await wiki.request(RESTORE, { id, to: "b.txt" })).code).toBe("BAD_INPUT");
  expect((await (await wiki.as("viewer")).request(RESTORE, { id, to: "b.md" })).code).toBe("FORBIDDEN");
  expect((await wiki.ok(RESTORE, { id, to: "b.md" })).restoreNote).toMatchObject({
    path: "b.md",
    content: "old",
  });
});

test("restricted notes stay so in the trash, and restoring one to a wider audience needs confirming", async () => {
  const wiki = await server.wiki({ "HR/pay.md": "x", "own.md": "y", "open.md": "z" });
  await restrict(wiki, "HR");
  await restrict(wiki, "own.md");
  const [pay, own, open] = [
    await trashed(wiki, "HR/pay.md"),
    await trashed(wiki, "own.md"),
    await trashed(wiki, "open.md"),
  ];
  const editor = await wiki.as("editor");
  expect(await trashOf(editor)).toEqual({ totalCount: 1, nodes: [{ path: "open.md" }] });
  expect(await changesOf(editor)).toEqual(["DELETED open.md", "CREATED open.md"]);
  expect((await editor.ok(`{ trashedNote(id: ${pay}) { content } }`)).trashedNote).toBeNull();
  expect((await editor.request(RESTORE, { id: pay, to: "mine.md" })).code).toBe("NOT_FOUND");
  expect((await editor.request(RESTORE, { id: open, to: "HR/open.md" })).code).toBe("FORBIDDEN");

  await wiki.ok(RESTORE, { id: own, to: "elsewhere.md" });
  expect(await editor.note("elsewhere.md")).toBeNull();
  const { errors } = await wiki.request(RESTORE, { id: pay, to: "pay.md" });
  expect(errors[0].extensions).toMatchObject({ code: "CONFLICT", needsConfirmation: true });
  await wiki.ok(RESTORE, { id: pay, to: "pay.md", confirm: true });
  expect(await editor.note("pay.md", "content")).toEqual({ content: "x" });
});

test("recent changes follow a file to its folder, and hide a path where the caller may not read", async () => {
  const wiki = await server.wiki({ "HR/layoffs.md": "x", "Newsletter.md": "y" });
  await restrict(wiki, "HR");
  await wiki.ok('mutation { moveNote(from: "HR/layoffs.md", to: "News/plan.md", confirm: true) { id } }');
  await wiki.remove("News/plan.md");
  expect(await changesOf(wiki, "news")).toEqual([
    "DELETED News/plan.md",
    "MOVED News/plan.md HR/layoffs.md",
    "CREATED HR/layoffs.md",
  ]);
  const viewer = await wiki.as("viewer");
  expect(await changesOf(viewer, "News/")).toEqual([
    "DELETED News/plan.md",
    "MOVED News/plan.md",
    "CREATED News/plan.md",
  ]);
  expect(await changesOf(viewer, "HR")).toEqual([]);
});

test("only an admin erases, and it leaves an audit entry but no change to see", async () => {
  const wiki = await server.wiki({ "a.md": "a", "b.md": "b", "c.md": "c", "kept.md": "d" });
  const id = await trashed(wiki, "a.md");
  await wiki.remove("b.md");
  await wiki.remove("c.md");
  const editor = await wiki.as("editor");
  for (const field of [`eraseNote(id: ${id})`, "emptyTrash"])
    expect((await editor.request(`mutation { ${field} }`)).code).toBe("FORBIDDEN");
  expect(await wiki.ok(`mutation { eraseNote(id: ${id}) }`)).toEqual({ eraseNote: true });
  expect(await trashOf(wiki)).toEqual({ totalCount: 2, nodes: [{ path: "c.md" }, { path: "b.md" }] });
  expect((await wiki.request(`mutation { eraseNote(id: ${id}) }`)).code).toBe("NOT_FOUND");
  expect(await wiki.ok("mutation { emptyTrash }")).toEqual({ emptyTrash: 2 });
  expect(await changesOf(wiki)).toEqual(["CREATED kept.md"]);
  expect((await wiki.ok("{ auditLog(first: 2) { nodes { action details } } }")).auditLog.nodes).toEqual([
    { action: "empty trash", details: { notes: 2 } },
    { action: "erase note", details: { path: "a.md" } },
  ]);
});

test("anonymous readers of a public wiki get no history", async () => {
  const wiki = await server.wiki({ "a.md": "a" });
  await wiki.publish("");
  for (const field of [
    'note(path: "a.md") { revisions { nodes { version } } }',
    'note(path: "a.md") { revision(version: 1) { version } }',
    'note(path: "a.md") { diff(from: 0) { added } }',
    'merge(path: "a.md", baseVersion: 1, content: "a") { content }',
    "recentChanges { nodes { path } }",
    "trash { totalCount }",
    "trashedNote(id: 1) { path }",
  ])
    expect((await wiki.anonymous.request(`{ ${field} }`)).code, field).toBe("UNAUTHENTICATED");
});

test("recent changes keep a deleted attachment, for those who could read it", async () => {
  const wiki = await server.wiki();
  for (const path of ["img/a.png", "HR/pay.csv"]) {
    for (const body of ["one", "two"]) await wiki.http(`/files/${path}`, { method: "PUT", body });
    await wiki.ok(`mutation { deleteAttachment(path: "${path}") }`);
  }
  await restrict(wiki, "HR/");
  const story = (path) => [`DELETED ${path}`, `EDITED ${path}`, `CREATED ${path}`];
  expect(await changesOf(await wiki.as("editor"))).toEqual(story("img/a.png"));
  expect(await changesOf(wiki, "/hr")).toEqual(story("HR/pay.csv"));
});
