import Database from "better-sqlite3";
import { expect, it } from "vitest";
import { startServer } from "../support/server.ts";

const server = await startServer();
const reindex = async (wiki) =>
  (await wiki.ok("mutation { enqueueJob(kind: REINDEX) { id } }")).enqueueJob.id;
const stateOf = async (wiki, id) => (await wiki.ok(`{ job(id: "${id}") { state } }`)).job.state;

it("rebuilds titles, tags, links and search from the text", async () => {
  const wiki = await server.wiki({ "A.md": "---\ntitle: Real\n---\nquince #fruit [[B]]", "B.md": "" });
  new Database(wiki.file)
    .exec(
      "DELETE FROM tags; UPDATE links SET target = NULL; UPDATE files SET title = '?'; DELETE FROM search_notes",
    )
    .close();
  expect(await wiki.search("quince")).toEqual([]);
  const id = await reindex(wiki);
  await expect.poll(() => stateOf(wiki, id)).toBe("DONE");
  expect([
    await wiki.search("quince"),
    await wiki.note("A.md", "title tags version links { note { path } }"),
  ]).toEqual([["A.md"], { title: "Real", tags: ["fruit"], version: 1, links: [{ note: { path: "B.md" } }] }]);
});

it("goes on with a reindex from where an attempt stopped", async () => {
  const wiki = await server.wiki(
    Object.fromEntries(Array.from({ length: 70 }, (_, n) => [`${n + 10}.md`, ""])),
  );
  const db = new Database(wiki.file);
  db.exec(`UPDATE files SET title = '?';
    CREATE TRIGGER snag BEFORE UPDATE OF title ON files WHEN new.title = '79' BEGIN SELECT raise(ABORT, 'snag'); END`);
  const id = await reindex(wiki);
  await expect.poll(async () => (await wiki.ok(`{ job(id: "${id}") { error } }`)).job.error).not.toBeNull();
  db.exec("UPDATE files SET title = 'done before' WHERE path = '10.md'; DROP TRIGGER snag");
  await expect.poll(() => stateOf(wiki, id)).toBe("DONE");
  expect(db.prepare("SELECT title FROM files WHERE title || '.md' != path").pluck().all()).toEqual([
    "done before",
  ]);
  db.close();
});

it("lets an admin pause, list, cancel and retry over GraphQL", async () => {
  const wiki = await server.wiki();
  await wiki.ok("mutation { pauseQueue(paused: true) { paused } }");
  const id = await reindex(wiki);
  expect(await reindex(wiki)).toBe(id);
  expect(await wiki.ok("{ queue { paused queued } jobs(state: QUEUED) { nodes { id } } }")).toEqual({
    queue: { paused: true, queued: 1 },
    jobs: { nodes: [{ id }] },
  });
  expect((await wiki.ok(`mutation { cancelJob(id: "${id}") { state } }`)).cancelJob.state).toBe("CANCELLED");
  await wiki.ok(`mutation { retryJob(id: "${id}") { id } pauseQueue(paused: false) { paused } }`);
  await expect.poll(() => stateOf(wiki, id)).toBe("DONE");
  expect((await wiki.ok('{ job(id: "nonsense") { id } }')).job).toBeNull();
});

it("lets an operator do the same from the command line", async () => {
  const wiki = await server.wiki();
  await wiki.cli("jobs", "pause");
  expect(await wiki.cli("cron", "run", "optimize")).toBe("Job 1 is QUEUED.");
  expect(await wiki.cli("jobs", "cancel", "1")).toBe("Job 1 is CANCELLED.");
  expect(JSON.parse(await wiki.cli("jobs", "list", "--state", "cancelled", "--json"))).toMatchObject([
    { id: 1, kind: "OPTIMIZE" },
  ]);
  await wiki.cli("jobs", "retry", "1");
  expect(await wiki.cli("jobs", "status")).toMatch(/PAUSED +QUEUED.*\ntrue +1/);
  await wiki.cli("jobs", "resume");
  await expect.poll(() => stateOf(wiki, 1)).toBe("DONE");
  expect(await wiki.cli("cron", "list")).toMatch(/^optimize +\d+ \d+ \* \* \* +UTC/m);
});

it("runs every built-in schedule to its end, and keeps the run in its history", async () => {
  const wiki = await server.wiki({ "A.md": "text" });
  const entries = async () =>
    (await wiki.ok("{ cronEntries { nodes { name runs { nodes { state } } } } }")).cronEntries.nodes;
  const names = (await entries()).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["optimize", "prune-idempotency-keys", "prune-jobs"]));
  for (const name of names) await wiki.ok(`mutation { runCron(name: "${name}") { id } }`);
  await expect
    .poll(async () => (await entries()).map(({ runs }) => runs.nodes[0].state))
    .toEqual(names.map(() => "DONE"));
  expect((await wiki.request('mutation { deleteCron(name: "optimize") }')).code).toBe("FORBIDDEN");
});

it("finishes a job after kill -9, although nobody opens its tenant again", async () => {
  const doomed = await startServer();
  const wiki = await doomed.wiki({ "Long.md": "Enough *words* to keep the job busy.\n\n".repeat(30_000) });
  const id = await reindex(wiki);
  await doomed.stop("SIGKILL");
  const db = new Database(wiki.file, { readonly: true });
  const state = () => db.prepare("SELECT state FROM jobs WHERE id = ?").pluck().get(id);
  expect(state()).not.toBe("DONE");
  await startServer({ data: doomed.data });
  await expect.poll(state).toBe("DONE");
  db.close();
});
