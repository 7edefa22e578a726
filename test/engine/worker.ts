// A small application on the real engine, with tasks that misbehave on request.
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { workerData } from "node:worker_threads";
import Database from "better-sqlite3";
import { Refusal } from "../../src/engine/errors.ts";
import { onceInSteps } from "../../src/engine/idempotency.ts";
import { cancelJob, enqueue, findJob, pauseQueue, retryJob } from "../../src/engine/queue/jobs.ts";
import { GiveUp, handles, jobKind, RetryLater } from "../../src/engine/queue/kinds.ts";
import { requireSchedule, runSchedule, setSchedule } from "../../src/engine/queue/schedules.ts";
import { pruneJobs } from "../../src/engine/queue/upkeep.ts";
import { command, query } from "../../src/engine/sql.ts";
import { serveReads } from "../../src/engine/threads/reader.ts";
import { serveWrites } from "../../src/engine/threads/writer.ts";
import { serve as serveProbes } from "../../src/observe/probe-thread.ts";

const insert = command("INSERT INTO items (value) VALUES (@value)");
const select = query("SELECT value FROM items ORDER BY id");
const JOB = jobKind("JOB");
const STEPS = jobKind("STEPS");

function block(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

const reads = {
  items: (db) => db.all(select, {}).map(({ value }) => value),
  sql: (db, sql) => db.all(query(sql), {}),
  job: (db, id) => findJob(db, id),
  countTwice(db, ms) {
    const count = query("SELECT count(*) AS count FROM items");
    const first = db.one(count, {}).count;
    block(ms);
    return [first, db.one(count, {}).count];
  },
  block: (_, ms) => block(ms),
  die: () => process.exit(1),
};

const works = {
  add: (tenant, { value = null, caller = "someone", fail = false, blockMs = 0, job = undefined }) =>
    tenant.admit(caller, () =>
      tenant.write((tx) => {
        tx.run(insert, { value });
        tx.announce(`added:${value}`);
        const id = job && enqueue(tx, JOB, job, job);
        block(blockMs);
        if (fail) throw new Refusal("BAD_INPUT", "Asked to fail.");
        return id;
      }),
    ),
  sql: (tenant, sql) => tenant.write((tx) => tx.run(command(sql), {})),
  enqueue: (tenant, job) => tenant.write((tx) => enqueue(tx, JOB, job, job)),
  enqueueSteps: (tenant, plan) => tenant.write((tx) => enqueue(tx, STEPS, plan)),
  retry: (tenant, id) => tenant.write((tx) => retryJob(tx, id)),
  cancel: (tenant, id) => tenant.write((tx) => cancelJob(tx, id)),
  pause: (tenant, paused) => tenant.write((tx) => pauseQueue(tx, paused)),
  schedule: (tenant, { name, job, ...timing }) =>
    tenant.write((tx) => setSchedule(tx, name, timing, JOB, job)),
  runNow: (tenant, name) => tenant.write((tx) => runSchedule(tx, requireSchedule(tx, name))),
  nest: (tenant) => tenant.write(() => void tenant.write(() => 1)),
  async useAfterEnd(tenant) {
    (await tenant.write((tx) => ({ tx }))).tx.run(insert, { value: "late" });
  },
  dieWriting: (tenant) =>
    tenant.write((tx) => {
      tx.run(insert, { value: "doomed" });
      process.exit(1);
    }),
  /** Like a commit on a stalled disk, it waits inside SQLite, where the thread cannot be ended. */
  async commitWhenUnlocked(_, file) {
    new Database(file, { timeout: 100_000 }).prepare(insert.sql).run({ value: "late" });
  },
  twoSteps: (tenant, { key, die = false, waitMs = 0 }) =>
    onceInSteps(
      tenant,
      { credential: "secret", key, payload: "" },
      async (part) => {
        const steps = part("both");
        const first = await steps.write((tx) => tx.insert(insert, { value: "first" }));
        if (die) process.exit(1);
        await sleep(waitMs);
        return [first, await steps.write((tx) => tx.insert(insert, { value: "second" }))];
      },
      () => true,
    ),
  twoParts: (tenant, { breakOff }) =>
    onceInSteps(
      tenant,
      { credential: "secret", key: "k", payload: "" },
      async (part) => {
        const add = (steps, value) => steps.write((tx) => tx.run(insert, { value }) && value);
        const a = part("a");
        return [await add(a, "a1"), breakOff ? null : await add(a, "a2"), await add(part("b"), "b")];
      },
      () => !breakOff,
    ),
};

const job = handles(
  JOB,
  async (
    tenant,
    {
      name,
      waitMs = 0,
      failures = 0,
      giveUp = false,
      later = 0,
      dieOnce = false,
      blockOnceMs = 0,
      spinMs = 0,
    },
    { number },
  ) => {
    const started = await tenant.write((tx) => {
      tx.run(insert, { value: `start ${name}` });
      return reads.items(tx).filter((value) => value === `start ${name}`).length;
    });
    if (dieOnce && number === 1) process.exit(1);
    if (number === 1) block(blockOnceMs);
    for (const end = Date.now() + spinMs; Date.now() < end; ) await nextTurn();
    if (giveUp) throw new GiveUp("Hopeless.");
    if (started <= later) throw new RetryLater("Told to wait.", 5);
    if (started <= failures) throw new Error(`Failure ${started}.`);
    await sleep(waitMs);
    await tenant.write((tx) => tx.run(insert, { value: `end ${name}` }));
  },
  { attempts: 3, backoffMs: 20 },
);

// Each attempt does one step and then ends badly. At `stuckAt` it gets no further.
const steps = handles(
  STEPS,
  async (tenant, { step = 1, ...plan }, { advance }) => {
    if (step > plan.steps) return;
    await tenant.write((tx) => tx.run(insert, { value: `step ${step}` }));
    if (step !== plan.stuckAt) await advance({ ...plan, step: step + 1 });
    if (plan.die) process.exit(1);
    throw new Error("Stumbled.");
  },
  { attempts: 3, backoffMs: 20 },
);

if (workerData.role === "reader") serveReads(workerData, reads);
else if (workerData.role === "probe") serveProbes(workerData);
else
  serveWrites(workerData, {
    tasks: works,
    jobs: [job, steps, pruneJobs.handler],
    schedules: [pruneJobs.schedule],
  });
