import { expect, it } from "vitest";
import { scratch } from "../support/scratch.ts";
import { SAVE, startServer } from "../support/server.ts";
import { costOf } from "./cost.ts";

const server = await startServer();

/** The statements that each operation runs, the credential's check included. Raise one only on purpose. */
const BUDGETS = {
  "read a note": 3,
  "render a note": 4,
  "list backlinks": 4,
  "list notes": 3,
  "list tags": 2,
  "search for a rare word": 11,
  "search for a common word": 18,
  "show a note's page": 7,
  "show a folder's page": 7,
  "show the dashboard": 8,
  "create a note": 23,
  "edit a note": 20,
  "move a linked note": 87,
  "delete a note": 14,
  "upload a file": 15,
};

const OWN_NOTES = {
  "Hub.md": "---\nstatus: open\n---\n# Hub\n\nA quince. [[Left]] [[Right]] #topic",
  "Left.md": "[[Hub]]",
  "Right.md": "[[Hub]]",
};

async function statementsAmong(others: number) {
  const filler = Array.from({ length: others }, (_, n) => [
    `bulk/Note ${n}.md`,
    `---\nstatus: done\n---\nCommon words, #topic and [[Note ${(n + 1) % others}]].`,
  ]);
  const wiki = await server.wiki();
  await wiki.cli("import", scratch({ ...OWN_NOTES, ...Object.fromEntries(filler) }));
  const save = (path, content) => wiki.request(SAVE, { input: { path, content } });
  const operations = {
    "read a note": () => wiki.request('{ note(path: "Hub.md") { title content } }'),
    "render a note": () => wiki.request('{ note(path: "Hub.md") { html } }'),
    "list backlinks": () => wiki.request('{ note(path: "Hub.md") { backlinks { totalCount } } }'),
    "list notes": () => wiki.request("{ notes(first: 20) { totalCount nodes { path title } } }"),
    "list tags": () => wiki.request("{ tags { nodes { name count } } }"),
    "search for a rare word": () =>
      wiki.request('{ search(query: "quince") { nodes { note { path } snippet { text } } } }'),
    "search for a common word": () =>
      wiki.request('{ search(query: "common", first: 10) { nodes { note { path } } } }'),
    "show a note's page": () => wiki.http("/wiki/Hub"),
    "show a folder's page": () => wiki.http("/wiki/bulk/"),
    "show the dashboard": () =>
      wiki.request(
        "{ dashboard { days { views } popularNotes { views } missedSearches { query } storage { bytes } } }",
      ),
    "create a note": () => save("New.md", "A link to [[Hub]], and a #tag."),
    "edit a note": () => save("Hub.md", `${OWN_NOTES["Hub.md"]} More.`),
    "move a linked note": () =>
      wiki.request('mutation { moveNote(from: "Left.md", to: "West.md") { path } }'),
    "delete a note": () => wiki.request('mutation { deleteNote(path: "New.md") }'),
    "upload a file": () => wiki.http("/files/a.txt", { method: "PUT", body: "text" }),
  };
  const counts = {};
  for (const [name, run] of Object.entries(operations)) {
    const response = await run();
    expect(response.errors ?? response.status < 300, name).toBe(true);
    counts[name] = costOf(response).query_count;
  }
  return counts;
}

it.each([250, 1000])("keeps each operation to its statements among %i other notes", async (others) => {
  expect(await statementsAmong(others)).toEqual(BUDGETS);
});
