import type { Client, Scenario } from "./client.ts";
import { EXTRA, inTurn, notePath, PICTURE } from "./place.ts";

export const LIST = "nodes { path title } pageInfo { endCursor }";
export const GRAPH = "nodes { path } edges { from to }";
export const HITS = "nodes { note { path } snippet { text } }";

export function save(c: Client, path: string, content: string): Promise<{ id: string; version: number }> {
  return c.field("saveNote", { input: { path, content } }, "id version");
}

/** There and back, so that it can be repeated. */
export async function moveTwice(c: Client, field: string, from: string, to: string, selection = "path") {
  await c.field(field, { from, to }, selection);
  await c.field(field, { from: to, to: from }, selection);
}

const reading: Scenario = async (c, turn) => {
  const path = notePath(c, turn);
  await c.field("note", { path }, "title content");
  await c.as("html").field("note", { path }, "html");
  await c.as("revisions").field("note", { path }, "revisions { nodes { version author } }");
  const home = { path: "copy-0001/Plugins/Core plugins.md" };
  const links = `links { note { path } } backlinks { totalCount ${LIST} } mentions { nodes { context } }`;
  await c.as("links, backlinks and mentions").field("note", home, links);
  await c.as("graph").field("note", home, `graph(depth: 2) { ${GRAPH} }`);
  await c.as("threads").field("note", { path: EXTRA }, "threads { nodes { comments { nodes { body } } } }");
};

const listing: Scenario = async (c) => {
  await c.field("notes", {}, LIST);
  await c.as("totalCount").field("notes", {}, "totalCount");
  await c.as("in a folder").field("notes", { folder: "copy-0001" }, `totalCount ${LIST}`);
  for (const [detail, args] of Object.entries({
    "with a tag": { tag: "extra" },
    "by title": { orderBy: { field: "TITLE" } },
    "newest first": { orderBy: { field: "UPDATED_AT", direction: "DESC" } },
    "filtered by a property": { where: [{ property: "mobile", equals: true }] },
    "sorted by a property": { orderBy: { property: "permalink" } },
  }))
    await c.as(detail).field("notes", args, LIST);
  await c.field("folder", { path: "copy-0001" }, "nodes { kind path title }");
  await c.field("tags", {}, "nodes { name count }");
};

const surveying: Scenario = async (c) => {
  await c.field("brokenLinks", {}, "nodes { target context }");
  await c.field("orphans", {}, LIST);
  await c.field("graph", {}, GRAPH);
  await c.field("recentChanges", {}, "nodes { path action author }");
  await c.as("in a folder").field("recentChanges", { folder: "copy-0001" }, "nodes { path action author }");
  await c.field("changes", {}, "nodes { path action }");
  await c.field("trash", {}, "totalCount nodes { path deletedBy }");
};

const searching: Scenario = async (c, turn) => {
  for (const [kind, words] of Object.entries(c.place.words))
    await c.as(`a ${kind} word`).field("search", { query: inTurn(words, turn) }, HITS);
};

const editing: Scenario = async (c, turn) => {
  const { path, text } = inTurn(c.place.corpus.notes.slice(0, 100), turn);
  await c.field("preview", { path, content: text }, "html");
  await c.field("linkCompletions", { from: path, typed: "syn" }, "nodes { label link }");
  await c.field("linkTo", { from: path, to: PICTURE });
  await c.field("attachmentPlace", { note: EXTRA, name: "Picture 1.png" }, "path");
};

const lifeOfANote: Scenario = async (c, turn) => {
  const [path, content] = [`new/Note ${turn}.md`, "- [ ] A task\n\nA [[Home]] link.\n"];
  const after = await c.field("changeCursor");
  const { id } = await save(c.as("new"), path, content);
  await save(c, path, `${content}\nMore.\n`);
  await c.as("after a cursor").field("changes", { after }, "nodes { path action }");
  await c.field("expectFile", { path, fileId: id });
  await c.field("setTask", { path, line: 1, done: true, baseVersion: 2 }, "version");
  await c.field("merge", { path, baseVersion: 2, content: `${content}\nLess.\n` }, "clean content");
  await c.field("restoreRevision", { path, version: 1 }, "version");
  await moveTwice(c, "moveNote", path, `new/Moved ${turn}.md`);
  await c.field("deleteNote", { path });
  await c.field("trashedNote", { id }, "content revisions { nodes { version } }");
  await c.route("GET /trash/*", { at: id, holds: "is in the trash" });
  await c.field("restoreNote", { id }, "path");
  await c.field("deleteNote", { path });
  await c.field("eraseNote", { id });
};

const commenting: Scenario = async (c, turn) => {
  const { id } = await c.field("addComment", { path: notePath(c, turn), body: "A remark." }, "id");
  const reply = await c.field("replyToComment", { id, body: "A reply." }, "id");
  await c.field("editComment", { id, body: "A better remark." }, "editedAt");
  await c.field("resolveThread", { id }, "resolvedAt");
  await c.field("commentThread", { id }, "comments { nodes { body author } }");
  await c.field("deleteComment", reply);
  await c.field("deleteComment", { id });
};

const movingAFolder: Scenario = (c) =>
  moveTwice(c.as("one copy of the vault"), "moveFolder", "copy-0003", "copy-9003", "");

const assisting: Scenario = async (c, turn) => {
  const path = `new/Draft ${turn}.md`;
  await c.tool("search_notes", { query: inTurn(c.place.words.rare, turn) }, "excerpt");
  await c.tool("read_note", { path: notePath(c, turn) }, "version");
  await c.tool("list_notes", {}, "updatedAt");
  await c.tool("list_backlinks", { path: EXTRA }, "Extra 0");
  await c.tool("save_note", { path, content: "A [[Home]] link." }, path);
  await c.tool("edit_note", { path, baseVersion: 1, edits: [{ oldText: "A ", newText: "One " }] }, path);
};

export const notes = {
  reading,
  listing,
  surveying,
  searching,
  editing,
  lifeOfANote,
  commenting,
  movingAFolder,
  assisting,
};
