import { withoutMd } from "../../../src/files/paths.ts";
import { cli } from "../harness/carrel.ts";
import { bodyOf, type Note } from "../harness/corpus.ts";
import { scratch } from "../harness/resources.ts";
import { withClients } from "../harness/samples.ts";
import { Client, once, type Scenario } from "./client.ts";
import { GRAPH, HITS, LIST, moveTwice, save } from "./notes.ts";
import { type Place, writeFiles } from "./place.ts";

const [LONG, HUB, EDITED] = ["Long.md", "Hub.md", "Edited.md"];
const DIFF = "diff(from: 1) { added hunks { nodes { lines { text } } } }";

function longText({ corpus: { notes } }: Place): string {
  const bodies = notes.slice(0, 1000).map(bodyOf).join("\n\n");
  return `- [ ] A task\n\n${bodies.slice(0, notes.length * 40)}\n`;
}

function editedText({ corpus }: Place, ending: string): string {
  return `${(corpus.notes[0] as Note).text}\n${ending}\n`;
}

/** Their sizes follow the wiki's: at 50,000 notes, 2 MB, 5,000 backlinks and 5,000 revisions. */
export async function addExtremes(place: Place): Promise<void> {
  const numbers = [...Array(Math.round(place.corpus.notes.length / 10)).keys()];
  const folder = scratch();
  await writeFiles(folder, [
    [LONG, longText(place)],
    [HUB, "Many notes link here."],
    ...numbers.map((n): [string, string] => [`Spoke ${n}.md`, `See [[Hub]] for more than ${n}.`]),
  ]);
  await cli(place.wiki, "import", folder);
  const admin = new Client(place).untimed;
  await withClients(16, numbers, (n) => save(admin, EDITED, editedText(place, `Edit ${n}`)));
}

async function deleteAndRestore(c: Client, path: string, id: string): Promise<void> {
  await c.field("deleteNote", { path });
  await c.field("restoreNote", { id }, "path");
}

const longNote: Scenario = async (admin, turn) => {
  const [c, path, at, text] = [admin.as("long note"), LONG, withoutMd(LONG), longText(admin.place)];
  const { id, version } = await save(c, path, `${text}\nTurn ${turn}\n`);
  await c.as("after a save").route("GET /wiki/*", { at, holds: `Turn ${turn}` });
  await c.as("content").field("note", { path }, "content");
  await c.as("diff").field("note", { path }, DIFF);
  await c.field("search", { query: `${c.place.words.common[0]} path:Long` }, HITS);
  await c.route("GET /edit/*", { at, holds: 'id="editor"' });
  await c.route("GET /history/*", { at, holds: `Turn ${turn}` });
  const content = text.replace("A task", `Task ${turn}`);
  await c.field("preview", { path, content }, "html");
  await c.field("linkCompletions", { from: path, typed: "#e", content }, "nodes { label link }");
  await c.field("merge", { path, baseVersion: 1, content }, "clean content");
  await c.field("setTask", { path, line: 1, done: true, baseVersion: version }, "version");
  await c.field("restoreRevision", { path, version: 1 }, "version");
  await deleteAndRestore(c, path, id);
};

const manyBacklinks: Scenario = async (admin, turn) => {
  const [c, path] = [admin.as("backlinks"), HUB];
  const { id } = await save(c, path, `Turn ${turn}`);
  await c.as("list and count").field("note", { path }, `backlinks { totalCount ${LIST} }`);
  await c.as("graph").field("note", { path }, `graph(depth: 2) { ${GRAPH} }`);
  await c.route("GET /wiki/*", { at: withoutMd(HUB), holds: "Spoke" });
  await moveTwice(c, "moveNote", path, "Centre.md");
  await deleteAndRestore(c, path, id);
};

const manyRevisions: Scenario = async (admin, turn) => {
  const [c, path] = [admin.as("revisions"), EDITED];
  const { id } = await save(c, path, editedText(c.place, `Turn ${turn}`));
  await c.as("list").field("note", { path }, "revisions { nodes { version author at } }");
  const { revision } = await c.as("the first").field("note", { path }, "revision(version: 1) { content }");
  await c.as("diff with the first").field("note", { path }, DIFF);
  await c.route("GET /history/*", { at: withoutMd(EDITED), holds: `Turn ${turn}` });
  await c.field("merge", { path, baseVersion: 1, content: `Above\n${revision.content}` }, "clean content");
  await c.field("restoreRevision", { path, version: 1 }, "version");
  await deleteAndRestore(c, path, id);
};

const erasingRevisions = once(async (c) => {
  const note = await c.untimed.field("note", { path: EDITED }, "id");
  await c.untimed.field("deleteNote", { path: EDITED });
  await c.as("revisions").field("eraseNote", note);
});

export const extremes = { longNote, manyBacklinks, manyRevisions, erasingRevisions };
