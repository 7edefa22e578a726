import { writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, it, vi } from "vitest";
import { send } from "../support/http.ts";
import { SAVE, startServer } from "../support/server.ts";
import { costOf } from "./cost.ts";

const server = await startServer({ args: ["--trusted-proxies", "127.0.0.1"] });

const READ = '{ note(path: "A.md") { content } }';

function lineFor(request: string, msg = "request") {
  const find = () => server.logs().find((line) => line.request === request && line.msg === msg);
  return vi.waitUntil(find, { timeout: 30_000 });
}

it("logs one line of a request's work, and gives an admin the same figures", async () => {
  const wiki = await server.wiki({ "A.md": "text" });
  const response = await wiki.request(`query Mine ${READ}`);
  const request = response.headers["x-request-id"];
  const cost = costOf(response);
  expect(await lineFor(request)).toEqual({
    level: "info",
    time: expect.any(Number),
    msg: "request",
    request,
    tenant: wiki.name,
    method: "POST",
    operation: "query Mine",
    status: 200,
    ms: cost.total,
    queued_ms: cost.queued,
    transaction_ms: cost.transaction,
    query_count: cost.query_count,
    crossings: 1,
  });
  expect(cost.transaction).toBeGreaterThan(0);
  expect(cost.queued + cost.transaction).toBeLessThanOrEqual(cost.total + 0.02);
});

it("gives the figures to nobody else, since they could tell a hidden note from a missing one", async () => {
  const wiki = await server.wiki({ "A.md": "text" });
  await wiki.publish("A.md");
  expect((await wiki.http("/wiki/A")).headers).toHaveProperty("server-timing");
  for (const client of [await wiki.as("editor"), wiki.anonymous])
    for (const response of [await client.request(READ), await client.http("/wiki/A")])
      expect(response.headers).not.toHaveProperty("server-timing");
});

it("keeps a trusted proxy's request id unless it is malformed, and logs a request without a tenant", async () => {
  const idFor = async (id) =>
    (await server.client("nobody").http("/", { headers: { "x-request-id": id } })).headers["x-request-id"];
  expect(await lineFor(await idFor("edge-17"))).toMatchObject({
    request: "edge-17",
    tenant: null,
    status: 404,
  });
  expect(await idFor('x" "level":"error')).toMatch(/^[\da-f]{32}$/);
});

it("counts the wait for another process's lock as queued, and logs SQLite's code", async () => {
  const wiki = await server.wiki();
  await wiki.cli("limits", "set", "lock-wait-ms", "200");
  const holder = new Database(wiki.file).exec("BEGIN IMMEDIATE");
  const refused = await wiki.request(SAVE, { input: { path: "A.md", content: "" } });
  holder.close();
  const line = await lineFor(refused.headers["x-request-id"]);
  expect(line).toMatchObject({ status: 503, code: "BUSY", sqlite: "SQLITE_BUSY" });
  expect(line.queued_ms).toBeGreaterThanOrEqual(200);
});

it("logs a job under the request that caused it", async () => {
  const wiki = await server.wiki({ "A.md": "text" });
  const { headers } = await wiki.request("mutation { enqueueJob(kind: REINDEX) { id } }");
  expect(await lineFor(headers["x-request-id"], "job done")).toMatchObject({ kind: "REINDEX" });
});

it("logs a slow statement with its plan and without its values", async () => {
  const wiki = await server.wiki();
  await wiki.cli("limits", "set", "slow-ms", "0");
  await wiki.save("Confidential.md", "confidential");
  const request = (await wiki.request('{ note(path: "Confidential.md") { content } }')).headers[
    "x-request-id"
  ];
  await lineFor(request);
  const slow = server.logs().filter((line) => line.request === request && line.msg === "slow statement");
  expect(slow).toContainEqual(
    expect.objectContaining({
      sql: expect.stringContaining("f.key = @key"),
      plan: [expect.stringMatching(/^SEARCH f USING INDEX/)],
    }),
  );
  expect(server.output.stderr).not.toMatch(/confidential/i);
  expect(server.output.stderr).not.toContain(wiki.token);
});

it("keeps the probes green beside a corrupt tenant and a full write queue", async () => {
  const { id } = await server.operate((operator) => operator.createTenant("broken"));
  writeFileSync(`${server.data}/tenants/${id}.db`, "not a database".repeat(1000));
  expect((await server.client("broken").http("/")).status).toBe(503);

  const wiki = await server.wiki();
  await server.operate((operator) =>
    operator.changeLimits(wiki.name, { writeQueue: 20, lockWaitMs: 60_000 }),
  );
  const holder = new Database(wiki.file).exec("BEGIN IMMEDIATE");
  const saves = Array.from({ length: 21 }, (_, n) =>
    wiki.request(SAVE, { input: { path: `${n}.md`, content: "" } }),
  );
  expect((await Promise.race(saves)).message).toMatch(/queue is full/);
  for (const host of ["broken.localhost", `${wiki.name}.localhost`, "10.1.2.3"])
    for (const path of ["/healthz", "/readyz", "/readyz?from=balancer"])
      expect((await send(server.port, path, { headers: { host } })).status).toBe(200);
  holder.close();
  expect((await Promise.all(saves)).filter(({ status }) => status === 200)).toHaveLength(20);
});
