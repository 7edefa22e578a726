import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { backoffAfter } from "../../src/engine/queue/kinds.ts";
import { nextRun } from "../../src/engine/queue/schedules.ts";
import { codeOf, outsider, startEngine } from "./harness.ts";

const until = (tenant, id, state) =>
  expect.poll(async () => (await tenant.read("job", id)).state).toBe(state);
const counted = async (tenant, value) => (await tenant.items()).filter((item) => item === value).length;

describe("a job", () => {
  it("commits or rolls back with its change", async () => {
    const tenant = await startEngine().create();
    await codeOf(tenant.work("add", { value: "no", job: { name: "no" }, fail: true }));
    await until(tenant, await tenant.work("add", { value: "yes", job: { name: "yes" } }), "DONE");
    expect(await tenant.items()).toEqual(["yes", "start yes", "end yes"]);
  });

  it("is tried again after a failure, is dead after its last attempt, and can be retried", async () => {
    const tenant = await startEngine().create();
    const id = await tenant.work("enqueue", { name: "a", failures: 4 });
    await until(tenant, id, "FAILED");
    expect(await tenant.read("job", id)).toMatchObject({ attempts: 3, error: "Failure 3." });
    await tenant.work("retry", id);
    await until(tenant, id, "DONE");
    expect(await tenant.read("job", id)).toMatchObject({ attempts: 2, error: null });
    expect(await codeOf(tenant.work("retry", id))).toBe("CONFLICT");
  });

  it("fails at once when it gives up, and uses no attempt when told to wait", async () => {
    const tenant = await startEngine().create();
    await until(tenant, await tenant.work("enqueue", { name: "hopeless", giveUp: true }), "FAILED");
    await until(tenant, await tenant.work("enqueue", { name: "patient", later: 5 }), "DONE");
    expect([await counted(tenant, "start hopeless"), await counted(tenant, "start patient")]).toEqual([1, 6]);
  });

  it("backs off twice as long each time, with jitter, up to six hours", () => {
    const pauses = Array.from({ length: 200 }, () => backoffAfter(4, 1000));
    expect(pauses.every((pause) => pause >= 4000 && pause <= 8000)).toBe(true);
    expect(new Set(pauses).size).toBeGreaterThan(100);
    expect(backoffAfter(100, 1000)).toBeLessThanOrEqual(6 * 3_600_000);
  });

  it("waits for its time, and then runs although its tenant has closed", async () => {
    const tenant = await startEngine({ policy: { idleCloseMs: 100 } }).create();
    const at = Date.now() + 2000;
    const id = await tenant.work("enqueue", { name: "a", at });
    await expect.poll(tenant.isOpen).toBe(false);
    await until(tenant, id, "DONE");
    expect((await tenant.read("job", id)).at).toBeGreaterThanOrEqual(at);
  });

  it("joins a waiting job with its key, and never runs beside a running one", async () => {
    const tenant = await startEngine().create();
    await until(tenant, await tenant.work("enqueue", { name: "a", key: "k", waitMs: 1000 }), "RUNNING");
    const [second, third] = await Promise.all(
      ["b", "c"].map((name) => tenant.work("enqueue", { name, key: "k" })),
    );
    expect(third).toBe(second);
    await until(tenant, second, "DONE");
    expect(await tenant.items()).toEqual(["start a", "end a", "start c", "end c"]);
  });

  it("keeps its lease for as long as it runs", async () => {
    const tenant = await startEngine({ policy: { jobLeaseMs: 150 } }).create();
    const id = await tenant.work("enqueue", { name: "a", waitMs: 1500 });
    await until(tenant, id, "RUNNING");
    const firstLease = (await tenant.read("job", id)).at;
    await expect
      .poll(() => tenant.read("job", id))
      .toSatisfy(({ at, state }) => at > firstLease && state === "RUNNING");
    await until(tenant, id, "DONE");
    expect(await tenant.items()).toEqual(["start a", "end a"]);
  });

  it("writes nothing more once it is cancelled", async () => {
    const tenant = await startEngine().create();
    const id = await tenant.work("enqueue", { name: "a", waitMs: 1000 });
    await expect.poll(tenant.items).toEqual(["start a"]);
    await tenant.work("cancel", id);
    await until(tenant, await tenant.work("enqueue", { name: "b", waitMs: 1200 }), "DONE");
    expect([(await tenant.read("job", id)).state, await counted(tenant, "end a")]).toEqual(["CANCELLED", 0]);
  });

  it("runs again after its thread dies, with no request to prompt it", async () => {
    const tenant = await startEngine().create();
    await until(tenant, await tenant.work("enqueue", { name: "a", dieOnce: true }), "DONE");
    expect(await tenant.items()).toEqual(["start a", "start a", "end a"]);
  });

  it.each([
    ["fails", false],
    ["dies", true],
  ])("that %s after each step goes on from there, until a step uses up its attempts", async (_, die) => {
    const tenant = await startEngine().create();
    await until(tenant, await tenant.work("enqueueSteps", { steps: 4, die }), "DONE");
    await until(tenant, await tenant.work("enqueueSteps", { steps: 4, stuckAt: 2, die }), "FAILED");
    expect(await tenant.items()).toEqual([1, 2, 3, 4, 1, 2, 2].map((step) => `step ${step}`));
  });

  it("goes back to the queue, with no attempt counted, when the engine stops", async () => {
    const { create, stop } = startEngine();
    const tenant = await create();
    await until(tenant, await tenant.work("enqueue", { name: "a", waitMs: 60_000 }), "RUNNING");
    await stop();
    expect(outsider(tenant.file).prepare("SELECT state, attempts FROM jobs").all()).toEqual([
      { state: "QUEUED", attempts: 0 },
    ]);
  });
});

describe("the queue", () => {
  it("holds jobs while paused, also over a restart", async () => {
    const first = startEngine();
    await (await first.create()).work("pause", true);
    const id = await first.tenant().work("enqueue", { name: "a" });
    await first.stop();
    const tenant = startEngine({ folder: first.folder }).tenant();
    await tenant.work("add", { value: "opened" });
    await sleep(200);
    await tenant.work("add", { value: "resuming" });
    await tenant.work("pause", false);
    await until(tenant, id, "DONE");
    expect(await tenant.items()).toEqual(["opened", "resuming", "start a", "end a"]);
  });

  it("runs one tenant's job while another's fill the thread", async () => {
    const { create } = startEngine({ policy: { jobsPerThread: 4 } });
    const [greedy, modest] = [await create("greedy"), await create("modest")];
    for (let job = 0; job < 10; job++) await greedy.work("enqueue", { name: "slow", waitMs: 60_000 });
    await until(modest, await modest.work("enqueue", { name: "a" }), "DONE");
    expect(await counted(greedy, "start slow")).toBe(4);
  });

  it("does not poll: a job slipped in from outside waits for the next commit that wakes it", async () => {
    const tenant = await startEngine().create();
    await until(tenant, await tenant.work("enqueue", { name: "a" }), "DONE");
    outsider(tenant.file).exec(
      `INSERT INTO jobs (id, kind, state, at, created_at, payload) VALUES (50, 'JOB', 'QUEUED', 0, 0, '{}')`,
    );
    await sleep(2500);
    expect((await tenant.read("job", 50)).state).toBe("QUEUED");
    await tenant.work("enqueue", { name: "b" });
    await until(tenant, 50, "DONE");
  });

  it("prunes done jobs after a week and dead ones after a month", async () => {
    const tenant = await startEngine().create();
    const rows = [
      ["DONE", 6],
      ["DONE", 8],
      ["FAILED", 8],
      ["FAILED", 31],
    ];
    const insert = outsider(tenant.file).prepare(
      "INSERT INTO jobs (kind, state, at, created_at, payload) VALUES ('JOB', ?, ?, 0, '')",
    );
    for (const [state, days] of rows) insert.run(state, Date.now() - days * 86_400_000);
    await until(tenant, await tenant.work("runNow", "prune-jobs"), "DONE");
    expect(await tenant.read("sql", "SELECT id FROM jobs WHERE kind = 'JOB'")).toEqual([
      { id: 1 },
      { id: 3 },
    ]);
  });
});

describe("a schedule", () => {
  const everySecond = { name: "tick", expression: "* * * * * *", timeZone: "UTC" };

  it("fires for a tenant that closes in between", async () => {
    const tenant = await startEngine({ policy: { idleCloseMs: 100 } }).create();
    await tenant.work("schedule", { ...everySecond, job: { name: "a" } });
    await expect.poll(tenant.isOpen).toBe(false);
    await expect.poll(() => counted(tenant, "end a")).toBeGreaterThanOrEqual(3);
  });

  it("never overlaps, even when run by hand", async () => {
    const tenant = await startEngine().create();
    await tenant.work("schedule", { ...everySecond, job: { name: "a", waitMs: 2300 } });
    const id = await tenant.work("runNow", "tick");
    expect(await tenant.work("runNow", "tick")).toBe(id);
    await expect.poll(() => counted(tenant, "start a")).toBe(2);
    expect(await tenant.items()).toEqual(["start a", "end a", "start a"]);
  });

  it("catches up once after downtime, with nobody opening the tenant", async () => {
    const first = startEngine();
    const { file, work } = await first.create();
    await work("schedule", { name: "yearly", expression: "0 0 1 1 *", timeZone: "UTC", job: { name: "a" } });
    await first.stop();
    outsider(file).exec("UPDATE schedules SET next_at = 0 WHERE name = 'yearly'").close();
    outsider(`${first.folder}/catalog.db`).exec("UPDATE tenants SET due_at = 0").close();
    const tenant = startEngine({ folder: first.folder }).tenant();
    await expect.poll(tenant.items).toEqual(["start a", "end a"]);
    const [{ next_at }] = await tenant.read("sql", "SELECT next_at FROM schedules WHERE name = 'yearly'");
    expect(next_at).toBe(Date.UTC(new Date().getUTCFullYear() + 1, 0, 1));
  });

  it("follows its time zone through daylight saving time, once a day", () => {
    const runs = (expression, from) => {
      const first = nextRun({ expression, timeZone: "Europe/Berlin" }, Date.parse(from));
      return [first, nextRun({ expression, timeZone: "Europe/Berlin" }, first)].map((at) =>
        new Date(at).toISOString(),
      );
    };
    expect(runs("0 9 * * *", "2030-03-30T00:00Z")).toEqual([
      "2030-03-30T08:00:00.000Z",
      "2030-03-31T07:00:00.000Z",
    ]);
    // 02:30 does not exist on the first of these days, and comes twice on the second.
    expect(runs("30 2 * * *", "2030-03-30T12:00Z").map((at) => at.slice(0, 10))).toEqual([
      "2030-03-31",
      "2030-04-01",
    ]);
    expect(runs("30 2 * * *", "2030-10-26T12:00Z").map((at) => at.slice(0, 10))).toEqual([
      "2030-10-27",
      "2030-10-28",
    ]);
  });

  it.each([
    [{ expression: "61 * * * *" }, /61/],
    [{ timeZone: "Mars/Olympus" }, /Invalid time zone/],
    [{ expression: "0 0 31 2 *" }, /never comes due/],
    [{ name: "prune-jobs" }, /built in/],
  ])("is refused with the cause: %j", async (change, message) => {
    const tenant = await startEngine().create();
    await expect(tenant.work("schedule", { ...everySecond, job: {}, ...change })).rejects.toThrow(message);
  });

  it("that is built in falls at another minute for each tenant", async () => {
    const { create } = startEngine();
    const times = new Set();
    for (let count = 0; count < 10; count++) {
      times.add((await (await create(`t${count}`)).read("sql", "SELECT next_at FROM schedules"))[0].next_at);
    }
    expect(times.size).toBeGreaterThan(6);
  });
});

it("gives back the places of jobs that were stopped while their file was locked", async () => {
  const { engine, create } = startEngine({ policy: { jobsPerThread: 2, lockWaitMs: 50 } });
  const tenant = await create();
  for (const name of ["a", "a"]) await tenant.work("enqueue", { name, waitMs: 600_000 });
  await expect.poll(() => counted(tenant, "start a")).toBe(2);
  const holder = outsider(tenant.file).exec("BEGIN IMMEDIATE");
  expect(await codeOf(engine.lifecycle.change(tenant.id, () => ({ state: "frozen" })))).toBe("BUSY");
  holder.exec("ROLLBACK");
  await expect.poll(() => counted(tenant, "start a")).toBe(4);
});
