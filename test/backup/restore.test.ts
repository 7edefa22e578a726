import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { beforeAll, describe, expect, test } from "vitest";
import { failureResponse } from "../../src/http/failure.ts";
import { tenantRoutes } from "../../src/operator/routes.ts";
import { carrel, carrelOk } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { type Server, startServer } from "../support/server.ts";
import { fileReplica, flush, keepSaving, litestream, PATIENT, turnsIn } from "./fixtures.ts";

describe.skipIf(!litestream)("restore", { timeout: 180_000 }, () => {
  const replica = fileReplica();
  let server: Server;
  beforeAll(async () => {
    server = await replica.serve();
  });
  const run = (...args: string[]) => carrel([...args, "--data", server.data]);
  const textIn = async (name: string, { token }) => (await server.client(name, token).note("a.md")).content;

  /** Saves, and returns a time at which the replica had that and nothing later. */
  async function savedAt(wiki, content: string) {
    await wiki.save("a.md", content);
    await flush(server, wiki.name);
    return new Date().toISOString();
  }

  test("goes back to a time, as a copy or in place, and can go forward again", async () => {
    const wiki = await server.wiki();
    const first = await savedAt(wiki, "first");
    const second = await savedAt(wiki, "second");

    await wiki.cli("restore", "--at", first, "--as", "earlier");
    expect([await textIn("earlier", wiki), await textIn(wiki.name, wiki)]).toEqual(["first", "second"]);
    const paused = (name: string) =>
      server.operate(async (operator) => (await operator.read(name, "queueStatus", null)).paused);
    expect([await paused("earlier"), await paused(wiki.name)]).toEqual([true, false]);

    const [, aside] = /earlier file is (.*)/.exec(await wiki.cli("restore", "--at", first));
    expect(await textIn(wiki.name, wiki)).toBe("first");
    await carrelOk("tenant", "adopt", aside, "--as", "aside", "--data", server.data);
    expect(await textIn("aside", wiki)).toBe("second");

    await wiki.save("a.md", "third");
    await wiki.cli("restore", "--as", "latest");
    expect(await textIn("latest", wiki)).toBe("third");
    await wiki.cli("restore", "--at", second);
    expect(await textIn(wiki.name, wiki)).toBe("second");
  });

  test("a tenant deleted and re-created under one name restores as the new one", async () => {
    const old = await server.wiki({ "a.md": "old" }, "twice");
    const { id } = await server.operate((operator) => operator.deleteTenant("twice"));
    const fresh = await server.wiki({}, "twice");
    await savedAt(fresh, "new");

    const data = scratch();
    await carrelOk("restore", "--replica", replica.url, "--data", data);
    const elsewhere = await startServer({ data });
    expect((await elsewhere.client("twice", fresh.token).note("a.md")).content).toBe("new");
    expect(await elsewhere.operate((operator) => operator.deletedTenants())).toMatchObject([
      { name: "twice" },
    ]);

    expect((await run("restore", "--tenant", id)).stderr).toMatch(/another is named twice now.*--as/);
    expect(await textIn("twice", fresh)).toBe("new");
    await run("restore", "--tenant", id, "--as", "once");
    expect(await textIn("once", old)).toBe("old");
  });

  test("replaces a corrupt file", async () => {
    const own = fileReplica();
    const first = await own.serve();
    const wiki = await first.wiki({ "a.md": "whole" });
    await first.stop();
    for (const end of ["", "-wal"]) writeFileSync(wiki.file + end, "rubbish ".repeat(1000));
    const second = await own.serve({ data: first.data });
    const client = second.client(wiki.name, wiki.token);
    await expect(client.note("a.md")).rejects.toThrow(/corrupt/);
    await wiki.cli("restore");
    expect((await client.note("a.md")).content).toBe("whole");
  });

  test("the operator API answers 404, which no client repeats, for a time before the history", async () => {
    const wish = JSON.stringify({ tenant: "main", at: "2020-01-01T00:00:00Z" });
    await flush(server, "main");
    const response = await server.operate(async (operator) =>
      tenantRoutes(operator)
        .onError((error) => failureResponse(error, undefined))
        .request("/restore", { method: "POST", body: wish }),
    );
    expect([response.status, await response.text()]).toEqual([404, expect.stringContaining("begins at")]);
  });

  test.each([
    [["--tenant", "nobody"], /holds no tenant named "nobody"/],
    [["--tenant", "main", "--at", "2020-01-01T00:00:00Z"], /history in the replica begins at/],
    [["--at", "2999-01-01T00:00:00Z"], /in the future/],
    [["--at", "2020-02-30T00:00:00Z"], /must be a time with its zone/],
    [["--at", "2020-01-01 09:00"], /must be a time with its zone/],
    [["--as", "copy"], /needs one tenant/],
    [["--replica", "file:///nowhere-at-all"], /holds no tenant/],
  ])("refuses %j, and changes nothing", async (args, message) => {
    const before = readdirSync(`${server.data}/tenants`).filter((name) => name.endsWith(".db"));
    expect(await run("restore", ...args)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    expect(readdirSync(`${server.data}/tenants`).filter((name) => name.endsWith(".db"))).toEqual(before);
  });

  test("an erased tenant leaves no file, copy or replica, even of its earlier files", async () => {
    const wiki = await server.wiki({ "a.md": "secret" }, "doomed");
    await wiki.cli("restore");
    const { id, replaces } = await server.operate((operator) => operator.deleteTenant("doomed"));
    const traces = () =>
      [server.data, replica.folder]
        .flatMap((folder) => [...readdirSync(`${folder}/tenants`), ...readdirSync(folder)])
        .concat(readdirSync(`${server.data}/copies`), JSON.stringify(replica.listed()))
        .filter((name) => [id, ...replaces].some((held) => name.includes(held)));
    expect(traces()).toEqual(expect.arrayContaining([id, ...replaces, `${id}.db`]));
    await carrelOk("tenant", "erase", "doomed", "--data", server.data);
    expect(traces()).toEqual([]);
  });

  test("a deleted tenant is erased only when its grace period is over", async () => {
    const own = fileReplica();
    const first = await own.serve();
    const { file, name } = await first.wiki();
    const { id } = await first.operate((operator) => operator.deleteTenant(name));
    await first.stop();
    await (await own.serve({ data: first.data })).stop();
    expect([existsSync(file), own.ids().includes(id)]).toEqual([true, true]);
    await own.serve({ data: first.data, args: ["--grace-days", "0"] });
    await expect.poll(() => [existsSync(file), own.ids().includes(id)], PATIENT).toEqual([false, false]);
  });
});

test("a copy from before an upgrade is kept for --keep-days, and a file that was set aside for good", async () => {
  const ages = { "before-upgrade-1.db": 31, "before-upgrade-2.db": 29, "acme-0123456789abcdef0123.db": 400 };
  const data = scratch(Object.fromEntries(Object.keys(ages).map((name) => [`copies/id/${name}`, "copy"])));
  for (const [name, days] of Object.entries(ages)) {
    const time = new Date(Date.now() - days * 86_400_000);
    utimesSync(`${data}/copies/id/${name}`, time, time);
  }
  await (await startServer({ data })).stop();
  expect(readdirSync(`${data}/copies/id`)).toEqual(["acme-0123456789abcdef0123.db", "before-upgrade-2.db"]);
});

test("a copy of a tenant under load is one consistent file, which another server adopts", async () => {
  const [server, other] = await Promise.all([startServer(), startServer()]);
  const wiki = await server.wiki({ "a.md": "an aardvark" });
  const load = keepSaving(wiki);
  await expect.poll(() => Math.min(...load.acknowledged), PATIENT).toBeGreaterThan(3);
  const before = [...load.acknowledged];
  const folder = scratch({ "text.db": "not a database ".repeat(100) });
  const file = `${folder}/copy.db`;
  await wiki.cli("backup", file);
  await load.stop();
  expect(readdirSync(folder)).toEqual(["copy.db", "text.db"]);
  const bytes = readFileSync(file);
  await expect(wiki.cli("backup", file)).rejects.toThrow(/already exists/);

  const adopt = (path: string) => carrelOk("tenant", "adopt", path, "--data", other.data);
  await adopt(file);
  const adopted = other.client(wiki.name, wiki.token);
  expect(await adopted.search("aardvark")).toEqual(["a.md"]);
  for (const [author, turns] of (await turnsIn(adopted)).entries())
    expect(turns).toBeGreaterThanOrEqual(before[author]);
  expect(readFileSync(file).equals(bytes)).toBe(true);

  new Database(`${folder}/foreign.db`).exec("CREATE TABLE other (id)").close();
  await expect(adopt(file)).rejects.toThrow(/already exists/);
  await expect(adopt(`${folder}/text.db`)).rejects.toThrow(/cannot become a tenant/);
  await expect(adopt(`${folder}/foreign.db`)).rejects.toThrow(/not a Carrel database/);
}, 120_000);
