import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { isMassDeletion } from "../../src/sync/deletions.ts";
import { stopClock } from "../support/clock.ts";
import { scratch } from "../support/scratch.ts";
import { startServer } from "../support/server.ts";
import { filesIn, folderOn, meddling } from "./folders.ts";

const server = await startServer();
const NOTES = { "a.md": "a", "b.md": "b", "d/c.md": "c" };

async function synced(files = NOTES) {
  const wiki = await server.wiki(files);
  const folder = folderOn(server, wiki);
  await folder.sync();
  return { wiki, folder };
}

test.each([
  [1, 1, false],
  [2, 2, true],
  [9, 10, false],
  [10, 19, true],
  [10, 20, false],
  [100, 10_000, false],
  [101, 10_000, true],
])("deleting %i of %i files is a mass deletion: %s", (count, total, expected) => {
  expect(isMassDeletion(count, total)).toBe(expected);
});

test("an emptied folder stops the run, until the user says what is meant", async () => {
  const { wiki, folder } = await synced();
  const empty = () => ["a.md", "b.md", "d"].map(folder.remove);
  empty();
  await expect(folder.sync()).rejects.toThrow("3 of 3 synced files are gone from the folder");
  await folder.sync({ deletions: "undo" });
  expect([folder.files(), await filesIn(wiki)]).toEqual([NOTES, NOTES]);
  empty();
  await folder.sync({ deletions: "allow" });
  expect(await filesIn(wiki)).toEqual({});
});

test("an emptied wiki stops the run too", async () => {
  const { wiki, folder } = await synced();
  for (const path of Object.keys(NOTES)) await wiki.remove(path);
  await expect(folder.sync()).rejects.toThrow("gone from the wiki");
  await folder.sync({ deletions: "undo" });
  expect(await filesIn(wiki)).toEqual(NOTES);
});

test("another wiki is refused, and another token for the same one is not", async () => {
  const { wiki, folder } = await synced();
  const other = await server.wiki({ "x.md": "x" });
  await expect(folderOn(server, other, {}, folder.top).sync()).rejects.toThrow("synced with another wiki");
  expect([folder.files(), await filesIn(other)]).toEqual([NOTES, { "x.md": "x" }]);
  await wiki.remove("a.md");
  folder.write("b.md", "edited");
  expect((await folder.sync({ token: (await wiki.as("editor")).token })).did).toEqual([
    "deleted here a.md",
    "sent b.md",
  ]);
});

test("a token that cannot write still receives, and the folder's edits stay", async () => {
  const { wiki, folder } = await synced();
  folder.write("a.md", "ours");
  folder.write("p.png", Buffer.alloc(5_000_000));
  await wiki.save("b.md", "theirs");
  expect(await folder.sync({ token: (await wiki.as("viewer")).token })).toEqual({
    did: ["received b.md"],
    skipped: { "a.md": 'You may not change "a.md".', "p.png": 'You may not change "p.png".' },
  });
  expect(folder.read("a.md")).toBe("ours");
});

const restrict = (wiki, path) =>
  wiki.ok(`mutation { setRestricted(path: "${path}", restricted: true) { path } }`);

test("a note that the token may no longer read leaves the folder, unless it was edited", async () => {
  const { wiki, folder } = await synced();
  const editor = await wiki.as("editor");
  await folder.sync(editor);
  for (const path of ["a.md", "d"]) await restrict(wiki, path);
  folder.write("a.md", "edited");
  expect(await folder.sync(editor)).toEqual({
    did: ["deleted here d/c.md"],
    skipped: { "a.md": 'You may not change "a.md".' },
  });
  expect([folder.files(), await filesIn(wiki)]).toEqual([{ "a.md": "edited", "b.md": "b" }, NOTES]);
});

test("neither a conflict nor an edit of a deleted note shows a restricted note to others", async () => {
  const { wiki, folder } = await synced();
  for (const path of ["a.md", "b.md", "d"]) await restrict(wiki, path);
  for (const path of Object.keys(NOTES)) folder.write(path, `secret in ${path}`);
  for (const path of ["a.md", "d/c.md"]) await wiki.save(path, "theirs");
  await wiki.remove("b.md");
  const copies = Object.keys((await folder.sync()).skipped);
  expect(copies.map(folder.read)).toEqual(["secret in a.md"]);
  expect(Object.values(await filesIn(wiki)).sort()).toEqual([
    "secret in b.md",
    "secret in d/c.md",
    "theirs",
    "theirs",
  ]);
  expect(await filesIn(await wiki.as("editor"))).toEqual({});
});

test("symbolic links are neither read, written through, nor taken for deletions", async () => {
  const { wiki, folder } = await synced();
  const outside = scratch({ "private.md": "private" });
  for (const path of ["d", "a.md"]) folder.remove(path);
  symlinkSync(outside, folder.at("d"));
  symlinkSync(`${outside}/private.md`, folder.at("a.md"));
  for (const path of ["d/new.md", "a.md", "late/new.md"]) await wiki.save(path, "theirs");
  const around = meddling("after", /SyncTexts/, () => symlinkSync(outside, folder.at("late")));
  const link = "It is a symbolic link.";
  expect(await folder.sync({ around })).toEqual({ did: [], skipped: { d: link, "a.md": link, late: link } });
  expect(folderOn(server, wiki, {}, outside).files()).toEqual({ "private.md": "private" });
  expect(await wiki.note("d/c.md", "content")).toEqual({ content: "c" });
});

test("a note that cannot be read is skipped, and left alone on both sides", async () => {
  const { wiki, folder } = await synced();
  folder.write("a.md", Buffer.from("café", "latin1"));
  folder.write("b.md", "x".repeat(5 * 2 ** 20 + 1));
  folder.move("d/c.md", "d/.c.md.icloud");
  folder.write("back\\slash.md", "x");
  folder.write("data/catalog.db", "x");
  folder.write("data/tenants/1.db", "x");
  await wiki.save("a.md", "theirs");
  expect(await folder.sync()).toEqual({
    did: [],
    skipped: {
      "a.md": expect.stringContaining("not UTF-8"),
      "b.md": "A note can be at most 5 MiB.",
      "d/c.md": expect.stringContaining("iCloud"),
      "back\\slash.md": expect.stringContaining("backslash"),
      data: expect.stringContaining("data folder"),
    },
  });
  expect(await filesIn(wiki)).toEqual({ ...NOTES, "a.md": "theirs" });
});

test("decomposed names keep their spelling on disk, and are composed in the wiki", async () => {
  const wiki = await server.wiki();
  const folder = folderOn(server, wiki, { ["é/ü.md".normalize("NFD")]: "ours" });
  await folder.sync();
  await wiki.save("é/ü.md", "theirs", 1);
  await wiki.save("é/new.md", "new");
  await folder.sync();
  expect(folder.files()).toEqual({
    ["é/ü.md".normalize("NFD")]: "theirs",
    ["é/new.md".normalize("NFD")]: "new",
  });
  expect(await folder.sync()).toEqual({ did: [], skipped: {} });
});

test("of names that differ only in case the synced one stays, and a change of case is a rename", async ({
  skip,
}) => {
  const { wiki, folder } = await synced();
  folder.write("A.md", "rival");
  skip(!readdirSync(folder.top).includes("A.md"), "This file system ignores letter case.");
  folder.move("b.md", "B.md");
  expect(await folder.sync()).toEqual({
    did: ["moved there b.md"],
    skipped: { "A.md": expect.stringContaining('only in letter case from "a.md"') },
  });
  expect(await filesIn(wiki)).toEqual({ "a.md": "a", "B.md": "b", "d/c.md": "c" });
});

test("a file on one side and a folder on the other are both kept and reported", async () => {
  const wiki = await server.wiki({ "x/a.md": "a" });
  const folder = folderOn(server, wiki, { x: "file" });
  expect(Object.keys((await folder.sync()).skipped).sort()).toEqual(["x", "x/a.md"]);
  expect([folder.files(), await filesIn(wiki)]).toEqual([{ x: "file" }, { "x/a.md": "a" }]);
});

test("a wiki restored to an earlier time gets back what it lost", async () => {
  const first = await startServer();
  const wiki = await first.wiki({
    "lost.md": "old",
    "forked.md": "old",
    "later.md": "old",
    "same.md": "same",
  });
  const folder = folderOn(first, wiki);
  await folder.sync();
  await first.stop();
  const backup = scratch();
  cpSync(first.data, backup, { recursive: true });

  const second = await startServer({ data: first.data });
  const [finished, interrupted] = [folder, folderOn(second, wiki)].map(({ top }) =>
    folderOn(second, wiki, {}, top),
  );
  await interrupted.sync();
  // Its cursor stays before the restored time, so only its own records can tell that this save is gone.
  interrupted.write("unconfirmed.md", "unconfirmed");
  let feeds = 0;
  const around = (go, { body }) =>
    /SyncChanges/.test(body) && ++feeds > 1 ? Promise.reject(new Error("cut")) : go();
  await expect(interrupted.sync({ around })).rejects.toThrow("cut");
  for (const path of ["lost.md", "forked.md", "new.md", "new.png"]) finished.write(path, `ours in ${path}`);
  await finished.sync();
  await second.stop();

  const restored = await startServer({ data: backup });
  const client = restored.client(wiki.name, wiki.token);
  for (const path of ["forked.md", "later.md", "reused-id.md"]) await client.save(path, `theirs in ${path}`);
  const [one, two] = [interrupted, finished].map(({ top }) => folderOn(restored, wiki, {}, top));
  for (const each of [one, two, one]) await each.sync();
  const files = await filesIn(client);
  expect(files).toEqual({
    "lost.md": "ours in lost.md",
    "forked.md": "theirs in forked.md",
    [Object.keys(files).find((path) => path.startsWith("forked (conflict"))]: "ours in forked.md",
    "later.md": "theirs in later.md",
    "reused-id.md": "theirs in reused-id.md",
    "new.md": "ours in new.md",
    "new.png": "ours in new.png",
    "same.md": "same",
    "unconfirmed.md": "unconfirmed",
  });
  expect([one.files(), two.files()]).toEqual([files, files]);
});

test("the folder's trash keeps a file for 30 days, however late in the day it came", async () => {
  const wiki = await server.wiki(NOTES);
  const folder = folderOn(server, wiki);
  await folder.sync();
  await wiki.remove("a.md");
  const day = 86_400_000;
  const pass = stopClock();
  async function trashAfter(ms: number) {
    pass(ms);
    await folder.sync();
    return Object.values(folderOn(server, wiki, {}, folder.at(".carrel/trash")).files());
  }
  expect(await trashAfter(day - 1 - (Date.now() % day))).toEqual(["a"]);
  expect(await trashAfter(30 * day)).toEqual(["a"]);
  expect(await trashAfter(2)).toEqual([]);
});
