import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { REMEDIES } from "../../src/observe/conditions.ts";
import { metricsResponse } from "../../src/observe/metrics.ts";
import { send } from "../support/http.ts";
import { programAt } from "../support/programs.ts";
import { startServer } from "../support/server.ts";

const PROMTOOL = programAt("promtool");
const RULES = readFileSync("deploy/alerts.yml", "utf8");
const RULE_TESTS = readFileSync("test/observe/alerts.yml", "utf8");

const server = await startServer({
  args: ["--operator-port", "0"],
  env: { CARREL_OPERATOR_TOKEN: "secret" },
});
const port = Number(/operator API .* port (\d+)/.exec(server.output.stdout)[1]);

const ask = async (path: string) =>
  (await send(port, path, { headers: { authorization: "Bearer secret" } })).text;

async function samples() {
  const lines = (await ask("/metrics")).split("\n").filter((line) => line.startsWith("carrel_"));
  return Object.fromEntries(
    lines.map((line) => line.split(" ")).map(([name, value]) => [name, Number(value)]),
  );
}

it("counts requests under labels that neither tenants nor callers can add to", async () => {
  async function useAnother(name: string) {
    const wiki = await server.wiki({ [`${name}.md`]: "" });
    await wiki.ok(`query ${name} { __typename }`);
    await wiki.http(`/wiki/${name}`);
    await server.client(name).http(`/${name}`);
    return samples();
  }
  const [first, second] = [await useAnother("first"), await useAnother("second")];
  expect(Object.keys(second)).toEqual(Object.keys(first));
  expect(second).toMatchObject({
    'carrel_requests_total{operation="query",status="200"}': 2,
    'carrel_requests_total{operation="other",status="404"}': 2,
    'carrel_request_duration_seconds_bucket{operation="page",le="+Inf"}': 2,
    'carrel_request_duration_seconds_bucket{operation="page",le="16.384"}': 2,
    'carrel_request_statements_total{operation="other"}': 0,
    carrel_tenants: 3,
  });
});

it("counts the time that the HTTP thread works, and not the time that it sleeps", async () => {
  const busy = async () => (await samples()).carrel_http_busy_seconds_total;
  const [started, before] = [performance.now(), await busy()];
  await sleep(1000);
  const worked = (await busy()) - before;
  expect(worked).toBeGreaterThan(0);
  expect(worked).toBeLessThan((performance.now() - started) / 1000 - 0.5);
});

it("reports a condition in the status and in the metrics", async () => {
  const wiki = await server.wiki();
  const holder = new Database(wiki.file).exec("BEGIN IMMEDIATE");
  const [status, metrics] = [JSON.parse(await ask("/status")), await samples()];
  holder.close();
  expect(status.conditions).toMatchObject([{ name: "locked", tenant: wiki.name, remedy: REMEDIES.locked }]);
  expect(
    Object.entries(metrics).filter(([name, value]) => name.startsWith("carrel_condition") && value),
  ).toEqual([['carrel_condition{condition="locked"}', 1]]);
});

it.each(["/metrics", "/status"])(
  "serves %s only on the operator port, and only for the token",
  async (path) => {
    const onTenants = await send(server.port, path, { headers: { authorization: "Bearer secret" } });
    expect([(await send(port, path)).status, onTenants.status]).toEqual([401, 404]);
  },
);

it("has a rule and a remedy in the docs for each condition, and no rule about a metric that does not exist", async () => {
  const docs = readFileSync("docs/troubleshooting.md", "utf8");
  for (const name of Object.keys(REMEDIES)) {
    expect(RULES).toContain(`condition="${name}"`);
    expect(docs).toContain(`\`${name}\``);
  }
  for (const [, alert] of RULES.matchAll(/alert: (\w+)/g)) {
    expect(docs).toContain(`\`${alert}\``);
    expect(RULE_TESTS).toContain(`alertname="${alert}"`);
  }
  const replication = { running: true, restarts: 0, tenants: [], waiting: 0, drill: null };
  const text = await (
    await metricsResponse({ ...JSON.parse(await ask("/status")), replication }, new Map())
  ).text();
  for (const [name] of RULES.matchAll(/\b(carrel|nodejs)_\w+/g)) expect(text).toContain(`# TYPE ${name} `);
});

describe.skipIf(!PROMTOOL)("promtool", () => {
  const promtool = (args: string[], input = "") => execFileSync(PROMTOOL, args, { input, encoding: "utf8" });

  it("accepts the metrics", async () => {
    expect(promtool(["check", "metrics"], await ask("/metrics"))).toBe("");
  });

  it("accepts the rules, which fire when they should", () => {
    expect(promtool(["check", "rules", "deploy/alerts.yml"])).toContain("SUCCESS");
    expect(promtool(["test", "rules", "test/observe/alerts.yml"])).toContain("SUCCESS");
  });
});
