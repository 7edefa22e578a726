import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect, it } from "vitest";
import { saveTally } from "../../src/observe/counts.ts";
import { outsider } from "../engine/harness.ts";
import { startServer } from "../support/server.ts";
import { openTestTenant } from "../support/tenant.ts";

const MIB = 1024 * 1024;

it.each([8192, 8193])("of %i KiB of log lines that have to wait, the first 8 MiB are written", (lines) => {
  // No write can finish while the loop runs, as when nothing reads the log.
  const script = `import { startLog, writeLine } from "./src/log.ts";
    startLog("info");
    for (let n = 0; n < ${lines}; n++) writeLine(String(n).padEnd(1023) + "\\n");
    process.emit("beforeExit");`;
  const { stderr } = spawnSync(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], {
    maxBuffer: 16 * MIB,
    encoding: "utf8",
  });
  expect([stderr.length, stderr.slice(-1024).trim()]).toEqual([8 * MIB, "8191"]);
});

it("answers and stops while nothing reads its log", async () => {
  const server = await startServer();
  const wiki = await server.wiki();
  server.child.stderr.pause();
  // Several times what the pipe holds.
  for (let round = 0; round < 200; round++)
    await Promise.all(Array.from({ length: 20 }, () => wiki.ok("{ __typename }")));
  server.child.kill();
  expect(await once(server.child, "exit")).toEqual([0, null]);
});

it("keeps the words of 1,000 missed searches a day, and goes on counting those", async () => {
  const { db, write } = openTestTenant();
  const miss = (day, words) =>
    saveTally(
      { write: async (change) => write(change) },
      { day, operations: new Map(), views: new Map(), missedSearches: new Map(words.map((w) => [w, 1])) },
    );
  await miss(1, [...Array(999).keys()].map(String));
  await miss(1, ["last", "dropped", "0"]);
  await miss(2, ["dropped"]);
  const days = db.prepare("SELECT day, count(*), sum(searches) FROM missed_searches GROUP BY day").raw();
  expect(days.all()).toEqual([
    [1, 1000, 1001],
    [2, 1, 1],
  ]);
});

it("keeps 200 new missed searches from one save of the counts to the next", async () => {
  const server = await startServer();
  const wiki = await server.wiki();
  for (let n = 1; n <= 201; n++) await wiki.search(`word${n}`);
  await server.stop();
  const kept = outsider(wiki.file).prepare("SELECT query FROM missed_searches").pluck().all();
  expect([kept.length, kept.includes("word200")]).toEqual([200, true]);
});
