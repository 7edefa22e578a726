import { expect, test } from "vitest";
import { OPERATOR } from "../../src/access/actor.ts";
import { followers } from "../../src/changes/followers.ts";
import { advance } from "../../src/engine/queue/claims.ts";
import { saveNote } from "../../src/notes/save.ts";
import { allowRanges } from "../../src/webhooks/allowed.ts";
import { deliverJob } from "../../src/webhooks/deliver.ts";
import { pruneDeliveries } from "../../src/webhooks/log.ts";
import { createWebhook } from "../../src/webhooks/manage.ts";
import { requestedWaitMs } from "../../src/webhooks/retries.ts";
import { openTestTenant } from "../support/tenant.ts";
import { startReceiver } from "./receiver.ts";

const HOUR = 3_600_000;
allowRanges(["127.0.0.1"]);

/** A tenant whose jobs the test runs itself, so that it can skip the waiting. */
async function failingEndpoint() {
  const receiver = await startReceiver((response) => response.writeHead(500).end());
  const tenant = openTestTenant();
  const outside = {
    ...tenant,
    write: async (change) => tenant.write(change),
    signal: new AbortController().signal,
  };
  const { id } = tenant.write((tx) => createWebhook(tx, OPERATOR, { url: receiver.url }));
  return {
    ...tenant,
    receiver,
    rows: (sql: string) => tenant.db.prepare(sql).all(),
    save: (path: string) => tenant.write((tx) => saveNote(tx, OPERATOR, { path, content: "" })),
    run: (handler) =>
      handler.run(
        outside,
        { webhook: id },
        { advance: () => outside.write((tx) => advance(tx, 1, undefined)) },
      ),
  };
}

test("a message gets ten attempts over three days, and then fails", async () => {
  const { db, rows, save, run, receiver } = await failingEndpoint();
  save("a.md");
  let waited = 0;
  for (let attempt = 1; attempt <= 12; attempt++) {
    db.exec("UPDATE webhooks SET resume_at = 0; UPDATE webhook_deliveries SET at = 0");
    await run(deliverJob);
    for (const { at } of rows("SELECT at FROM webhook_deliveries WHERE state = 'PENDING'"))
      waited += at - Date.now();
  }
  expect(receiver.requests).toHaveLength(10);
  expect(waited / HOUR).toBeGreaterThan(75);
  expect(waited / HOUR).toBeLessThan(84);
  expect(rows("SELECT state, attempts FROM webhook_deliveries")).toEqual([{ state: "FAILED", attempts: 10 }]);
});

test("an endpoint that has failed a thousand times in a row is disabled, and no sooner", async () => {
  const { db, rows, save, run } = await failingEndpoint();
  save("a.md");
  save("b.md");
  db.exec("UPDATE webhooks SET failures = 998");
  await run(deliverJob);
  expect(rows("SELECT failures, disabled FROM webhooks")).toEqual([{ failures: 999, disabled: null }]);
  expect(rows("SELECT DISTINCT state FROM webhook_deliveries")).toEqual([{ state: "PENDING" }]);
  db.exec("UPDATE webhooks SET resume_at = 0");
  await run(deliverJob);
  expect(rows("SELECT disabled FROM webhooks")[0].disabled).toContain("1000 times");
  expect(rows("SELECT DISTINCT state FROM webhook_deliveries")).toEqual([{ state: "FAILED" }]);
});

test("upkeep prunes old deliveries, keeps pending ones, and revives an outbox whose job was cancelled", async () => {
  const { db, rows, save, run } = await failingEndpoint();
  for (const name of "abcd") save(`${name}.md`);
  db.exec(`UPDATE webhook_deliveries SET state = iif(id = 2, 'FAILED', 'DELIVERED') WHERE id < 4;
    UPDATE webhook_deliveries SET at = at - ${31 * 24 * HOUR} WHERE id <> 3; UPDATE jobs SET state = 'CANCELLED'`);
  await run(pruneDeliveries.handler);
  expect(rows("SELECT id FROM webhook_deliveries ORDER BY id")).toEqual([{ id: 3 }, { id: 4 }]);
  expect(rows("SELECT kind FROM jobs WHERE state = 'QUEUED'")).toEqual([{ kind: "WEBHOOK" }]);
});

test("interruptions of the job are forgotten once it has recorded a delivery's attempt", async () => {
  const { db, rows, save, run } = await failingEndpoint();
  save("a.md");
  db.exec("UPDATE jobs SET state = 'RUNNING', attempts = 10");
  await run(deliverJob);
  expect(rows("SELECT attempts FROM jobs WHERE id = 1")).toEqual([{ attempts: 1 }]);
});

test("a new change does not wait behind an interrupted job that was put off", async () => {
  const { db, rows, save } = await failingEndpoint();
  save("a.md");
  db.exec(`UPDATE jobs SET error = 'The attempt was interrupted.', at = at + ${HOUR}`);
  save("b.md");
  expect(rows("SELECT at FROM jobs")[0].at).toBeLessThanOrEqual(Date.now());
});

test("with nothing configured, each follower costs a save one statement", () => {
  const { write, trace } = openTestTenant();
  const costs = followers.map((follow) =>
    write((tx) => {
      const before = trace.statements;
      follow(tx, { kind: "note", action: "EDITED", file: 1, path: "a.md", oldPath: null } as never);
      return trace.statements - before;
    }),
  );
  expect(Math.max(...costs)).toBe(1);
});

test.each([
  ["120", 120_000],
  ["Tue, 01 Jan 2030 01:00:00 GMT", HOUR],
  ["99999999999", 24 * HOUR],
  ["Mon, 01 Jan 2029 00:00:00 GMT", 0],
  ["soon", 0],
  [undefined, 0],
])("Retry-After: %s asks for %d ms", (header, wait) => {
  expect(requestedWaitMs(header, Date.parse("2030-01-01T00:00:00Z"))).toBe(wait);
});
