import { closeSync, openSync, renameSync, statSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { inTime } from "../../src/engine/sql.ts";
import { examine } from "../../src/observe/doctor.ts";
import { Health } from "../../src/observe/health.ts";
import { observerOf } from "../../src/observe/observer.ts";
import { codeOf, MIGRATIONS, outsider, startEngine } from "../engine/harness.ts";

const FOREVER = 3_600_000;

/** An engine with a tenant to trouble, beside one that stays well. */
async function watched(policy = {}) {
  const started = startEngine({ policy: { deadlineMs: FOREVER, stuckMs: FOREVER, ...policy } });
  const health = new Health(started.engine);
  onTestFinished(() => health.close());
  // Starting a thread must not use up a short deadline.
  await expect.poll(() => started.engine.threads.filter(({ ready }) => ready)).toHaveLength(2);
  const [tenant, other] = [await started.create("one"), await started.create("other")];
  await other.work("add", {});
  const conditions = async (replication?) => (await health.status(replication)).conditions;
  const names = async (replication?) =>
    (await conditions(replication)).map(({ name, tenant }) => (tenant ? `${name} ${tenant}` : name));
  await expect.poll(names).toEqual([]);
  return { ...started, tenant, other, conditions, names };
}

/** Keeps this many slow writes waiting, until the function that it returns is called. */
function flood(tenant, writers: number, blockMs: number) {
  let going = true;
  const done = Array.from({ length: writers }, async () => {
    while (going) await tenant.work("add", { blockMs });
  });
  return () => {
    going = false;
    return Promise.all(done);
  };
}

function overwrite(file: string, position: number) {
  const descriptor = openSync(file, "r+");
  writeSync(descriptor, Buffer.alloc(4096, 0xa5), 0, 4096, position);
  closeSync(descriptor);
}

it("names a flood of writes saturated, with its depth and wait", async () => {
  const { tenant, conditions, names } = await watched();
  const stop = flood(tenant, 40, 40);
  await expect.poll(names).toEqual(["saturated one"]);
  const [{ depth, waitMs }] = await conditions();
  expect(depth).toBeGreaterThan(30);
  expect(waitMs).toBeGreaterThanOrEqual(500);
  await stop();
  expect(await names()).toEqual([]);
});

it("names a write queue that overflows saturated", async () => {
  const { tenant, names } = await watched({ writeQueue: 2 });
  expect(await Promise.all([1, 2, 3].map(() => codeOf(tenant.work("add", {}))))).toContain("BUSY");
  expect(await names()).toEqual(["saturated one"]);
});

it("does not take its own writer's lock for another process's", async () => {
  const { tenant, names } = await watched();
  const stop = flood(tenant, 2, 400);
  for (let look = 0; look < 3; look++) expect(await names()).toEqual([]);
  await stop();
});

it("names a lock held by another process, however many writes and jobs wait behind it", async () => {
  const { tenant, other, names } = await watched({ lockWaitMs: FOREVER });
  await tenant.work("add", {});
  const holder = outsider(tenant.file).exec("BEGIN IMMEDIATE");
  const waiting = Array.from({ length: 20 }, () => tenant.work("add", {}));
  await expect.poll(names).toEqual(["locked one"]);
  expect([await names(), await codeOf(other.work("add", {}))]).toEqual([["locked one"], "ok"]);
  holder.exec("ROLLBACK");
  await Promise.all(waiting);
  expect(await names()).toEqual([]);
});

it("names a full disk", async () => {
  const { tenant, names } = await watched();
  await tenant.work("sql", "PRAGMA max_page_count = 100");
  expect(await codeOf(tenant.work("add", { value: "x".repeat(1_000_000) }))).toBe("DISK_FULL");
  expect(await names()).toEqual(["disk_full"]);
});

it("names a file whose header is corrupt, which no request has touched", async () => {
  const { tenant, names } = await watched();
  overwrite(tenant.file, 0);
  expect(await names()).toEqual(["corrupt one"]);
});

it("names corruption that only a request has met", async () => {
  const { tenant, names } = await watched();
  // The last page is that of the table `items`.
  overwrite(tenant.file, statSync(tenant.file).size - 4096);
  expect([await names(), await codeOf(tenant.items())]).toEqual([[], "UNAVAILABLE"]);
  expect(await names()).toEqual(["corrupt one"]);
});

it("names a missing file, until it is back", async () => {
  const { tenant, names } = await watched();
  renameSync(tenant.file, `${tenant.file}.away`);
  expect(await names()).toEqual(["unreadable one"]);
  renameSync(`${tenant.file}.away`, tenant.file);
  expect(await names()).toEqual([]);
});

it("names a file that fails its migration", async () => {
  const { folder, stop } = await watched();
  await stop();
  const { engine, tenant } = startEngine({
    folder,
    migrations: [...MIGRATIONS, { name: "bad", text: "NONSENSE" }],
  });
  const health = new Health(engine);
  onTestFinished(() => health.close());
  expect(await codeOf(tenant("one").items())).toBe("UNAVAILABLE");
  expect((await health.status(undefined)).conditions).toEqual([
    { name: "unreadable", tenant: "one", detail: expect.stringContaining("failed migration bad") },
  ]);
});

it("names a stuck writer, though it holds the lock and calls pile up, and replaces it", async () => {
  const { tenant, names } = await watched({ deadlineMs: 4000, stuckMs: 1000 });
  const stuck = codeOf(tenant.work("add", { value: "never", blockMs: FOREVER }));
  const behind = Array.from({ length: 20 }, () => codeOf(tenant.work("add", {})));
  await expect.poll(names).toEqual(["worker_stuck"]);
  expect(await stuck).toBe("INTERRUPTED");
  await Promise.all(behind);
  await expect.poll(() => codeOf(tenant.work("add", { value: "after" }))).toBe("ok");
  expect([await tenant.items(), await names()]).toEqual([["after"], ["worker_stuck"]]);
});

it("warns the caches of a commit that a stuck writer finishes after it has been replaced", async () => {
  const { engine, tenant } = await watched({ deadlineMs: 2000, stuckMs: 1000 });
  const other = outsider(tenant.file).exec("BEGIN IMMEDIATE");
  let atLastWarning: unknown;
  engine.listen({
    changed() {},
    anythingMayHaveChanged() {
      atLastWarning = other.prepare("SELECT value FROM items").pluck().all();
    },
  });
  expect(await codeOf(tenant.work("commitWhenUnlocked", tenant.file))).toBe("INTERRUPTED");
  other.exec("ROLLBACK");
  await expect.poll(() => atLastWarning).toEqual(["late"]);
});

it("names a job that sticks on a sleeping thread, which no call waits for, and replaces the thread", async () => {
  const { engine, tenant, names } = await watched({ deadlineMs: 2000, stuckMs: 1000 });
  await tenant.work("enqueue", { name: "stuck", blockOnceMs: FOREVER, at: Date.now() + 2000 });
  await expect.poll(() => engine.writerOf(tenant.id).replaced.stuck, { timeout: 30_000 }).toBe(1);
  expect(await names()).toEqual(["worker_stuck"]);
  await expect.poll(tenant.items).toContain("end stuck");
});

it("does not take a thread for stuck because it sleeps, or because its many short steps leave it no rest", async () => {
  const { engine, tenant, names } = await watched({ deadlineMs: 1000, stuckMs: 1000 });
  await tenant.work("enqueue", { name: "restless", spinMs: 3000 });
  await sleep(3000);
  await expect.poll(tenant.items).toEqual(["start restless", "end restless"]);
  expect(engine.threads.map(({ replaced }) => replaced.stuck)).toEqual([0, 0, 0]);
  expect(await names()).toEqual([]);
});

it("names a stuck reader", async () => {
  const { tenant, names } = await watched({ deadlineMs: 3000, stuckMs: 1000 });
  const stuck = codeOf(tenant.read("block", FOREVER));
  await expect.poll(names).toEqual(["worker_stuck"]);
  expect([await stuck, await tenant.items()]).toEqual(["UNAVAILABLE", []]);
});

it("names jobs that are behind, but not those of a paused queue", async () => {
  const { tenant, names } = await watched({ jobsPerTenant: 1 });
  const long = await tenant.work("enqueue", { name: "long", waitMs: FOREVER });
  await expect.poll(tenant.items).toEqual(["start long"]);
  await tenant.work("enqueue", { name: "late", at: Date.now() - 120_000 });
  expect(await names()).toEqual(["jobs_behind one"]);
  await tenant.work("pause", true);
  expect(await names()).toEqual([]);
  await tenant.work("cancel", long);
});

it("names the tenant whose replica is far behind, though nothing has failed", async () => {
  const { tenant, other, names } = await watched();
  const tenants = [
    { id: tenant.id, lagSeconds: 90, error: null },
    { id: other.id, lagSeconds: 20, error: null },
  ];
  expect(await names({ running: true, tenants })).toEqual(["replication_behind one"]);
});

it("has the doctor find a pragma that has changed on a live connection", async () => {
  const { engine, other } = await watched();
  onTestFinished(() => observerOf(engine).health.close());
  await other.work("sql", "PRAGMA busy_timeout = 7");
  const findings = await examine(engine, engine.list(), "quick");
  expect(findings.filter(({ verdict }) => verdict === "fault")).toMatchObject([
    {
      check: "pragmas",
      tenant: "other",
      detail: "A writer connection has busy_timeout = 7, and should have 2.",
    },
  ]);
});

it("stops a heavy read at its deadline, and keeps the thread", async () => {
  const { tenant, names } = await watched({ deadlineMs: 2000 });
  const endless = `WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n)
    SELECT count(*) FROM n WHERE ${inTime("id")}`;
  expect([await codeOf(tenant.read("sql", endless)), await names()]).toEqual(["TIMEOUT", []]);
});
