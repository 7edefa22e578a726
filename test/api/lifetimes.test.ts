import { describe, expect, it } from "vitest";
import { outsider } from "../engine/harness.ts";
import { join, loginOf, secretIn, setupLink } from "../support/members.ts";
import { SAVE, startServer } from "../support/server.ts";
import { zipOf } from "../vault/vaults.ts";
import { ALLOW, addWebhook } from "../webhooks/api.ts";
import { startReceiver } from "../webhooks/receiver.ts";

const DAY = 86_400_000;
/** Longer than a test may take. */
const MARGIN = 180_000;

const server = await startServer({ args: ALLOW });

/** Whether something holds just before it is `days` old, and just after. `time` is the `table.column` that dates it. */
async function around(file: string, time: string, days: number, holds: () => Promise<boolean>) {
  const [table, column] = time.split(".");
  const age = outsider(file).prepare(`UPDATE ${table} SET ${column} = ${column} - ?`);
  age.run(days * DAY - MARGIN);
  const inside = await holds();
  age.run(MARGIN + 1);
  return [inside, await holds()];
}

const linkWorks = (client, url) => async () =>
  (await client.ok(`{ signInLink(secret: "${secretIn(url)}") { kind } }`)).signInLink !== null;
const urlFrom = async (wiki, field) => (await wiki.ok(`mutation { made: ${field} { url } }`)).made.url;

describe("a sign-in link lasts", () => {
  it.each([
    [7, "as an invitation", (wiki) => urlFrom(wiki, "invite(role: EDITOR)")],
    [7, "from `user add`", (wiki) => wiki.cli("user", "add", "bea", "--role", "editor")],
    [1, "from an admin's reset", (wiki, id) => urlFrom(wiki, `createResetLink(member: ${id})`)],
    [1, "from `user reset`", (wiki) => wiki.cli("user", "reset", "ada")],
  ])("%i days %s", async (days, _, make) => {
    const wiki = await server.wiki();
    const works = linkWorks(wiki.anonymous, await make(wiki, (await join(server, wiki, "ada")).id));
    expect(await around(wiki.file, "sign_in_links.expires_at", days, works)).toEqual([true, false]);
  });

  it("7 days for the first admin", async () => {
    const fresh = await startServer();
    const url = await setupLink(fresh);
    const [{ file, name }] = await fresh.operate((operator) => operator.listTenants());
    const works = linkWorks(fresh.client(name), url);
    expect(await around(file, "sign_in_links.expires_at", 7, works)).toEqual([true, false]);
  });
});

it("a session lasts 30 days", async () => {
  const wiki = await server.wiki();
  const ada = await join(server, wiki, "ada");
  const works = async () => (await loginOf(ada)) === "ada";
  expect(await around(wiki.file, "sessions.expires_at", 30, works)).toEqual([true, false]);
});

it("a share link lasts 30 days", async () => {
  const wiki = await server.wiki({ "A.md": "" });
  const url = await urlFrom(wiki, 'createShareLink(path: "A.md")');
  const works = async () => (await wiki.anonymous.http(url)).status !== 404;
  expect(await around(wiki.file, "shares.expires_at", 30, works)).toEqual([true, false]);
});

it("an Idempotency-Key holds for 48 hours, whether or not it has been pruned", async () => {
  const wiki = await server.wiki();
  const save = (content) =>
    wiki.request(SAVE, { input: { path: "A.md", content } }, { "idempotency-key": "k" });
  await save("first");
  const holds = async () => (await save("second")).code === "IDEMPOTENCY_MISMATCH";
  expect(await around(wiki.file, "idempotency.created_at", 2, holds)).toEqual([true, false]);
  expect((await wiki.note("A.md")).content).toBe("second");
});

it("a webhook's former secret signs for 24 hours", async () => {
  const [wiki, receiver] = [await server.wiki(), await startReceiver()];
  const hook = await addWebhook(wiki, receiver.url);
  await wiki.ok(`mutation { rotateWebhookSecret(id: ${hook.id}) { secret } }`);
  const signs = async () => {
    await hook.ping();
    return receiver.requests.at(-1).headers["webhook-signature"].split(" ").length === 2;
  };
  expect(await around(wiki.file, "webhooks.rotated_at", 1, signs)).toEqual([true, false]);
});

describe("upkeep", () => {
  const insert = (wiki, rows) => outsider(wiki.file).exec(`INSERT INTO ${rows}`);
  const jobsEnd = (wiki) =>
    expect
      .poll(() => wiki.ok("{ queue { queued running failed } }"))
      .toEqual({ queue: { queued: 0, running: 0, failed: 0 } });

  const job = (state) => (wiki) =>
    insert(wiki, `jobs (kind, state, at, created_at, payload) VALUES ('', '${state}', ${Date.now()}, 0, '')`);
  const upload = (wiki) => insert(wiki, `blobs (size, written_at) VALUES (0, ${Date.now()})`);
  const costs = (wiki) => insert(wiki, `operation_costs VALUES (${Date.now()}, 'page', 1, 0, 1, 1, '{}')`);
  const ping = async (wiki) => (await addWebhook(wiki, (await startReceiver()).url)).ping();
  async function report(wiki) {
    await wiki.http("/vault/imports", { body: await zipOf({ "A.md": "" }) });
    await jobsEnd(wiki);
  }
  async function replaced(wiki) {
    for (const body of ["one", "two"]) await wiki.http("/files/a.txt", { method: "PUT", body });
  }

  it.each([
    ["a finished job", 7, "prune-jobs", "jobs.at", job("DONE")],
    ["a cancelled job", 7, "prune-jobs", "jobs.at", job("CANCELLED")],
    ["a failed job", 30, "prune-jobs", "jobs.at", job("FAILED")],
    ["an import's report", 30, "prune-imports", "imports.at", report],
    ["a webhook's delivery", 30, "prune-webhook-deliveries", "webhook_deliveries.at", ping],
    ["a replaced attachment", 30, "collect-blobs", "former_attachments.at", replaced],
    ["an unfinished upload", 1, "collect-blobs", "blobs.written_at", upload],
    ["an operation's figures", 8, "prune-counts", "operation_costs.at", costs],
  ])("keeps %s for %i days", async (_, days, schedule, time, make) => {
    const wiki = await server.wiki();
    await make(wiki);
    const [table] = time.split(".");
    const db = outsider(wiki.file);
    const last = db.prepare(`SELECT max(rowid) FROM ${table}`).pluck().get();
    const kept = async () => {
      const { runCron } = await wiki.ok(`mutation { runCron(name: "${schedule}") { id } }`);
      await expect
        .poll(() => wiki.ok(`{ job(id: ${runCron.id}) { state } }`))
        .toEqual({ job: { state: "DONE" } });
      return db.prepare(`SELECT 1 FROM ${table} WHERE rowid = ?`).get(last) !== undefined;
    };
    expect(await around(wiki.file, time, days, kept)).toEqual([true, false]);
  });
});
