import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/access/actor.ts";
import { pruneCounts } from "../../src/observe/counts.ts";
import { countsByDay, dashboardSpan, missedSearches, popularNotes } from "../../src/observe/dashboard.ts";
import { today } from "../../src/observe/tally.ts";
import { CHROMIUM, expectAccessible, visit } from "../support/browser.ts";
import { join } from "../support/members.ts";
import { startServer } from "../support/server.ts";
import { openTestTenant } from "../support/tenant.ts";

const server = await startServer();

const COUNTS = `query ($days: Int!) { dashboard(days: $days) {
  days { views edits } popularNotes { note { path } views } missedSearches { query searches }
  storage { notes noteBytes attachments attachmentBytes quota } } }`;

const refresh = (client) => client.http("/dashboard/refresh", { method: "POST" });

async function dashboardOf(wiki, days = 7) {
  await refresh(wiki);
  const { dashboard } = await wiki.ok(COUNTS, { days });
  const total = (name) => dashboard.days.reduce((sum, day) => sum + day[name], 0);
  return { ...dashboard, views: total("views"), edits: total("edits") };
}

it("counts views, cached ones too, edits, popular notes and searches without results", async () => {
  const wiki = await server.wiki({ "A.md": "apple", "B.md": "pear", "Gone.md": "", "Private.md": "" });
  await wiki.save("A.md", "apples");
  await wiki.http("/files/f.txt", { method: "PUT", body: "12345" });
  await wiki.publish("B.md");
  for (const name of ["B", "B", "B", "Private", "Missing", ""]) await wiki.anonymous.http(`/wiki/${name}`);
  await wiki.anonymous.http("/wiki/B", { method: "HEAD" });
  for (const name of ["A", "Gone"]) await wiki.http(`/wiki/${name}`);
  await wiki.remove("Gone.md");
  for (const words of ["pear", "Quince  Jam", "quince jam ", "fig"]) await wiki.search(words);
  await wiki.http("/search?q=quince+jam");

  expect(await dashboardOf(wiki)).toMatchObject({
    views: 5,
    edits: 5,
    popularNotes: [
      { note: { path: "B.md" }, views: 3 },
      { note: { path: "A.md" }, views: 1 },
    ],
    missedSearches: [
      { query: "quince jam", searches: 3 },
      { query: "fig", searches: 1 },
    ],
    storage: { notes: 3, noteBytes: 10, attachments: 1, attachmentBytes: 5, quota: null },
  });
});

it("writes nothing for a page view, and saves the counts when it stops", async () => {
  const first = await startServer();
  const wiki = await first.wiki({ "A.md": "" });
  const watcher = new Database(wiki.file, { readonly: true });
  const version = () => watcher.pragma("data_version", { simple: true });
  const before = version();
  for (let view = 0; view < 20; view++) await wiki.http("/wiki/A");
  expect(version()).toBe(before);
  watcher.close();
  await first.stop();
  const second = await startServer({ data: first.data });
  expect((await dashboardOf(second.client(wiki.name, wiki.token))).views).toBe(20);
});

it("saves the counts before a freeze, so that they move with the tenant", async () => {
  const wiki = await server.wiki({ "A.md": "" });
  await wiki.http("/wiki/A");
  await server.operate((operator) => operator.changeTenant(wiki.name, { state: "frozen" }));
  expect((await dashboardOf(wiki)).views).toBe(1);
});

it("is for admins, and for at most 30 days", async () => {
  const wiki = await server.wiki();
  const editor = await wiki.as("editor");
  expect([(await editor.request(COUNTS, { days: 7 })).code, (await refresh(editor)).status]).toEqual([
    "FORBIDDEN",
    403,
  ]);
  expect((await refresh(wiki.anonymous)).status).toBe(401);
  for (const days of [0, 31])
    expect((await wiki.request(COUNTS, { days })).message).toBe("days must be from 1 to 30.");
});

/** A tenant with the same use on each of its last `days` days. */
function usedFor(days: number) {
  const tenant = openTestTenant();
  tenant.db.exec(`
    INSERT INTO files (id, kind, path, key, name, title, version, size, updated_at, zone)
    VALUES (1, 'note', 'A.md', 'a.md', 'a.md', 'A', 1, 0, 0, 1);
    CREATE TEMP TABLE days AS WITH RECURSIVE d (day) AS (
      SELECT ${today()} UNION ALL SELECT day - 1 FROM d LIMIT ${days}) SELECT day FROM d;
    INSERT INTO changes (at, action, file, kind, path, version, author)
    SELECT day * 86400000, 'EDITED', 1, 'note', 'A.md', 1, '' FROM days;
    INSERT INTO note_views SELECT day, 1, 3 FROM days;
    INSERT INTO missed_searches SELECT day, 'fig', 2 FROM days;
    INSERT INTO operation_costs SELECT day * 86400000, 'page', 1, 0, 1, 1, '{}' FROM days`);
  return tenant;
}

it("reads as many rows after five years as after one week", () => {
  const [week, years] = [7, 5 * 365].map((days) => {
    const tenant = usedFor(days);
    let rows = 0;
    tenant.db.function("seen", { deterministic: true }, (_) => Math.sign(++rows));
    // Each view stands in for its table, and counts the rows that a statement visits.
    for (const table of ["daily_counts", "note_views", "missed_searches"])
      tenant.db.exec(`CREATE TEMP VIEW ${table} AS SELECT * FROM main.${table} WHERE seen(day)`);
    tenant.db.exec("CREATE TEMP VIEW changes AS SELECT * FROM main.changes WHERE seen(id)");
    const span = dashboardSpan(OPERATOR, 7);
    const shown = tenant.read((db) =>
      [countsByDay, popularNotes, missedSearches].map((part) => part(db, span)),
    );
    return { shown, rows };
  });
  expect(years).toEqual(week);
  expect(week.rows).toBe(21);
});

it("prunes what the dashboard and the statistics no longer show", async () => {
  const { db, write } = usedFor(100);
  await pruneCounts.handler.run({ write: async (change) => write(change) }, null, { jobId: 1, number: 1 });
  const rowsIn = (table) => db.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  expect(["note_views", "missed_searches", "operation_costs"].map(rowsIn)).toEqual([30, 30, 8]);
});

describe.skipIf(!CHROMIUM)("in a browser", () => {
  it("charts 7 and 30 days, and keeps users' text as text", async () => {
    const wiki = await server.wiki({ "Plans.md": "" });
    const admin = await join(server, wiki, "ada", "admin");
    const db = new Database(wiki.file);
    db.prepare("INSERT INTO daily_counts VALUES (?, 40, 9)").run(today() - 20);
    db.close();
    for (let view = 0; view < 2; view++) await wiki.http("/wiki/Plans");
    await wiki.search("<img src=x> fig");

    const page = await visit(server, wiki, "/admin/dashboard", { as: admin });
    await page.getByText("2 views in 7 days").waitFor();
    const textOf = (name) => page.getByRole("region", { name }).innerText();
    expect(await textOf("Popular notes")).toMatch(/Plans\s+2/);
    expect(await textOf("Searches without results")).toContain("<img src=x> fig");
    expect(await textOf("Backup")).toContain("no replica");
    await page.getByRole("tab", { name: "30 days" }).click();
    await page.getByText("42 views in 30 days").waitFor();
    await page.getByRole("img", { name: /: 9 edits$/ }).hover();
    await page.getByText(/^9 edits on /).waitFor();
    await expectAccessible(page);
  });
});
