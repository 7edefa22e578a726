import { randomBytes } from "node:crypto";
import { beforeAll, expect, test, vi } from "vitest";
import { type Server, startServer } from "../support/server.ts";
import { bytesOf, manyNotes, readZip, wikiOn, zipOf } from "./vaults.ts";

let server: Server;
beforeAll(async () => {
  server = await startServer();
});

const REPORT = `query ($id: ID!) { vaultImport(id: $id) {
  finished error total done: count created: count(outcome: CREATED) author job { id state attempts }
  skipped: results(outcome: SKIPPED) { nodes { path reason } } } }`;

async function post(client, body, search = "") {
  const response = await client.http(`/vault/imports${search}`, { body });
  expect(response.status).toBe(202);
  return JSON.parse(response.text).id;
}

function until(client, id, reached = ({ job }) => !["QUEUED", "RUNNING"].includes(job.state)) {
  const look = async () => {
    const { vaultImport } = await client.ok(REPORT, { id });
    return reached(vaultImport) && vaultImport;
  };
  return vi.waitUntil(look, { interval: 5, timeout: 25_000 });
}

test("an uploaded zip is imported by a job, which reports on every file", async () => {
  const wiki = await wikiOn(server);
  const good = { "a.md": "![[big.bin]]", "big.bin": randomBytes(1_700_000), "empty.md": "" };
  const zip = await zipOf({ ...good, "bad.md": Buffer.from([0xff]), ".git/HEAD": "" });
  const expected = {
    finished: true,
    total: 5,
    done: 5,
    created: 3,
    author: "admin",
    job: { state: "DONE" },
    skipped: { nodes: [{ path: "bad.md", reason: expect.stringContaining("not UTF-8") }] },
  };
  expect(await until(wiki, await post(wiki, zip, "?dryRun=true"))).toMatchObject(expected);
  expect(await wiki.contents()).toEqual({});
  const id = await post(wiki, zip);
  expect(await until(wiki, id)).toMatchObject(expected);
  expect(await wiki.contents()).toEqual(bytesOf(good));

  const page = async (after) =>
    (
      await wiki.ok(
        `query ($id: ID!, $after: String) { vaultImport(id: $id) { results(first: 3, after: $after) { nodes { outcome } pageInfo { endCursor } } } }`,
        { id, after },
      )
    ).vaultImport.results;
  const first = await page(null);
  const outcomes = [...first.nodes, ...(await page(first.pageInfo.endCursor)).nodes].map(
    ({ outcome }) => outcome,
  );
  expect(outcomes).toEqual(["IGNORED", "CREATED", "CREATED", "SKIPPED", "CREATED"]);
});

test.each(["not a zip", ""])("the body %j fails once, with the reason", async (body) => {
  const wiki = await wikiOn(server);
  expect(await until(wiki, await post(wiki, body))).toMatchObject({
    finished: true,
    error: expect.stringContaining("cannot be read as a zip"),
    job: { state: "FAILED" },
  });
});

test("only admins import and read reports, and a mistyped dryRun is no real run", async () => {
  const wiki = await wikiOn(server);
  const editor = await wiki.as("editor");
  for (const body of ["small", randomBytes(600_000)]) {
    expect((await editor.http("/vault/imports", { body })).status).toBe(403);
  }
  expect((await editor.request("{ vaultImports { nodes { id } } }")).code).toBe("FORBIDDEN");
  for (const search of ["?dryrun=true", "?dryRun=yes"]) {
    expect((await wiki.http(`/vault/imports${search}`, { body: "" })).status).toBe(400);
  }
  expect((await wiki.ok("{ vaultImports { nodes { id } } }")).vaultImports.nodes).toEqual([]);
});

test("an import goes on after a crash, and counts each file once", async () => {
  const doomed = await startServer();
  const wiki = await doomed.wiki();
  const notes = manyNotes(2000);
  const id = await post(wiki, await zipOf(notes, { compress: false }));
  const midway = await until(wiki, id, ({ done }) => done > 0);
  await doomed.stop("SIGKILL");
  expect(midway.done).toBeLessThan(2000);
  const client = (await startServer({ data: doomed.data })).client(wiki.name, wiki.token);
  expect(await until(client, id)).toMatchObject({
    done: 2000,
    created: 2000,
    job: { state: "DONE", attempts: 1 },
  });
  expect(await readZip((await client.http("/vault/export.zip")).bytes)).toEqual(notes);
});
