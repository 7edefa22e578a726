import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { defaultPolicy } from "../../src/engine/policy.ts";
import { attempt } from "../../src/engine/queue/attempt.ts";
import { pruneJobs } from "../../src/engine/queue/upkeep.ts";
import { command, query } from "../../src/engine/sql.ts";
import { openConnection } from "../../src/engine/storage/connection.ts";
import { commitAlone } from "../../src/engine/storage/group.ts";
import { inSnapshot } from "../../src/engine/storage/handle.ts";
import { newTrace } from "../../src/engine/trace.ts";
import { vaultBackground } from "../../src/vault/tasks.ts";
import { stopClock } from "../support/clock.ts";
import { scratch } from "../support/scratch.ts";
import { codeOf, startEngine } from "./harness.ts";

it.each([
  [15_000, "ok", 1],
  [15_001, "TIMEOUT", 0],
])("a read or a write that takes %i ms is answered %s", async (ms, code, rows) => {
  const pass = stopClock();
  const connection = openConnection(join(scratch(), "tenant.db"), "writer", { create: true });
  connection.db.exec("CREATE TABLE items (value)");
  const within = async (transact, work) =>
    transact(connection, { deadline: Date.now() + defaultPolicy.deadlineMs, trace: newTrace() }, work);
  const write = within(commitAlone, (tx) => {
    tx.run(command("INSERT INTO items VALUES (1)"), {});
    pass(ms);
  });
  const read = within(inSnapshot, (db) => {
    pass(ms);
    db.all(query("SELECT value FROM items"), {});
  });
  expect(await Promise.all([write, read].map(codeOf))).toEqual([code, code]);
  expect(connection.db.prepare("SELECT value FROM items").all()).toHaveLength(rows);
});

it.each([
  ["a job", 10, pruneJobs.handler],
  ["an import", 60, vaultBackground({}).jobs.find(({ kind }) => kind === "IMPORT")],
])(
  "an attempt at %s may take %i minutes, and is then stopped and queued again",
  async (_, minutes, handler) => {
    const pass = stopClock("setTimeout", "clearTimeout");
    async function taking(ms) {
      const stop = new AbortController();
      const run = () => new Promise((resolve) => setTimeout(resolve, ms));
      const claim = { id: 1, kind: handler.kind, payload: "null", attempts: 1, request: null };
      const outcome = attempt(claim, { ...handler, run }, { tenantId: "one" }, stop, newTrace());
      pass(ms - 1);
      await Promise.resolve();
      pass(1);
      const { state, error } = await outcome;
      return [state, error, stop.signal.aborted];
    }
    expect(await taking(minutes * 60_000 - 1)).toEqual(["DONE", null, false]);
    expect(await taking(minutes * 60_000 + 1)).toEqual(["QUEUED", "The job ran past its time limit.", true]);
  },
);

describe("jobs that run at once", () => {
  /** How many of a new tenant's endless jobs start. They are let go together, so one turn claims all that may. */
  async function started({ create }, name, jobs) {
    const tenant = await create(name);
    await tenant.work("pause", true);
    await Promise.all(Array.from({ length: jobs }, () => tenant.work("enqueue", { name, waitMs: 600_000 })));
    await tenant.work("pause", false);
    await expect.poll(tenant.items).not.toEqual([]);
    return (await tenant.read("sql", "SELECT id FROM jobs WHERE state = 'RUNNING'")).length;
  }

  it("are 16 for a tenant, and 128 for a thread but for one of each further tenant", async () => {
    const engine = startEngine();
    const counts = [];
    for (const [n, jobs] of [16, 17, 16, 16, 16, 16, 16, 14, 3, 2].entries())
      counts.push(await started(engine, `tenant-${n}`, jobs));
    expect(counts).toEqual([16, 16, 16, 16, 16, 16, 16, 14, 2, 1]);
  });
});
