import { randomBytes } from "node:crypto";
import {
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statfsSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { requireRoom } from "../../src/backup/drill.ts";
import { carrel, carrelOk } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { startServer } from "../support/server.ts";
import { daemonsOf, drill, fileReplica, keepSaving, litestream, PATIENT, turnsIn } from "./fixtures.ts";

const WAITING = { timeout: 300_000, interval: 500 };

test("a drill does not begin a copy that would fill the disk", () => {
  const file = `${scratch({ "a.db": "" })}/a.db`;
  expect(() => requireRoom(file)).not.toThrow();
  const { blocks, bsize } = statfsSync(file);
  // A sparse file, which takes no room.
  truncateSync(file, blocks * bsize);
  expect(() => requireRoom(file)).toThrow(/could not run: it needs .* free/);
});

test("without a replica, the server says once that there is no backup", async () => {
  const { stdout } = await (await startServer()).stop();
  expect(stdout.match(/There is no backup/g)).toHaveLength(1);
});

describe.skipIf(!litestream)("a server with a replica", { timeout: 180_000 }, () => {
  test("killed under load, with its data folder deleted, comes back whole", async () => {
    const replica = fileReplica();
    const first = await replica.serve();
    const wiki = await first.wiki({ "kept.md": "an aardvark" });
    const load = keepSaving(wiki);
    await expect.poll(() => Math.min(...load.acknowledged), PATIENT).toBeGreaterThan(20);
    const earlier = [...load.acknowledged];
    expect(await drill(first, wiki.name)).toBeNull();
    await first.stop("SIGKILL");
    await load.stop(true);
    await expect.poll(() => daemonsOf(first), PATIENT).toEqual([]);
    rmSync(first.data, { recursive: true });

    const second = await replica.serve({ data: first.data });
    const back = second.client(wiki.name, wiki.token);
    expect(await back.search("aardvark")).toEqual(["kept.md"]);
    for (const [author, turns] of (await turnsIn(back)).entries())
      expect(turns).toBeGreaterThanOrEqual(earlier[author]);

    await back.save("later.md", "after the restore");
    expect((await second.stop()).code).toBe(0);
    expect(daemonsOf(second)).toEqual([]);
    expect(second.logs().filter(({ level }) => level === "error")).toEqual([]);
    const third = await replica.serve();
    expect(await third.client(wiki.name, wiki.token).note("later.md")).toMatchObject({
      content: "after the restore",
    });
    expect(await third.client("main").note("Welcome.md", "title")).not.toBeNull();
  });

  test("a replica stays whole while saves come in bursts", async () => {
    const server = await fileReplica().serve();
    const wiki = await server.wiki();
    const megabytes = 120;
    for (let burst = 0; burst < megabytes * 2; burst++) {
      const { status } = await wiki.http(`/files/${burst}.bin`, {
        method: "PUT",
        body: randomBytes(2 ** 19),
      });
      expect(status).toBe(201);
      await sleep((burst * 37) % 60);
    }
    expect(await drill(server, wiki.name)).toBeNull();
    expect(statSync(`${wiki.file}-wal`).size).toBeLessThan(megabytes * 2 ** 20);
  });

  test("restarts a dead Litestream, and sends what was saved meanwhile", async () => {
    const replica = fileReplica();
    const server = await replica.serve();
    const wiki = await server.wiki({ "a.md": "before" });
    const [pid] = daemonsOf(server);
    process.kill(pid, "SIGKILL");
    await wiki.save("a.md", "meanwhile");
    await expect.poll(() => daemonsOf(server).filter((other) => other !== pid), PATIENT).toHaveLength(1);
    expect(await drill(server, wiki.name)).toBeNull();
  });

  test("sends what a command changed while no server ran, and all of it to a new replica", async () => {
    const [replica, other] = [fileReplica(), fileReplica()];
    const first = await replica.serve();
    const { data } = first;
    const wiki = await first.wiki({ "a.md": "served" });
    await first.stop();
    await carrelOk("import", scratch({ "b.md": "imported" }), "--tenant", wiki.name, "--data", data);
    for (const target of [replica, other]) {
      expect((await (await target.serve({ data })).stop()).code).toBe(0);
      const back = (await target.serve()).client(wiki.name, wiki.token);
      expect([(await back.note("a.md")).content, (await back.note("b.md")).content]).toEqual([
        "served",
        "imported",
      ]);
    }
  });

  test("refuses a second server, and then the folder that the replica has left behind", async () => {
    const replica = fileReplica();
    const first = await replica.serve();
    const blank = scratch();
    await expect(replica.serve({ data: blank })).rejects.toThrow(
      /Another server \(process \d+ on .*is using the replica/,
    );
    expect(readdirSync(`${blank}/tenants`)).toEqual([]);
    await first.stop();
    await (await replica.serve({ data: blank })).stop();
    await expect(replica.serve({ data: first.data })).rejects.toThrow(
      /last written from another data folder/,
    );
  });

  test("refuses an older copy of its own data folder, until that has been restored", async () => {
    const replica = fileReplica();
    const first = await replica.serve();
    const wiki = await first.wiki({ "a.md": "older" });
    await first.stop();
    const data = scratch();
    cpSync(first.data, data, { recursive: true });
    const second = await replica.serve({ data: first.data });
    await second.client(wiki.name, wiki.token).save("a.md", "newer");
    await second.stop();

    await expect(replica.serve({ data })).rejects.toThrow(/a later state of this one/);
    await carrelOk("restore", "--replica", replica.url, "--data", data);
    const restored = (await replica.serve({ data })).client(wiki.name, wiki.token);
    expect((await restored.note("a.md")).content).toBe("newer");
  });

  test("takes over from a silent server on another machine, and stops when it is taken over itself", async () => {
    const replica = fileReplica();
    const lease = JSON.stringify({ run: "other", host: "elsewhere", space: "other", pid: 1, beat: 1 });
    writeFileSync(`${replica.folder}/lease.json`, lease);
    const server = await replica.serve();
    await expect
      .poll(() => {
        writeFileSync(`${replica.folder}/lease.json`, lease);
        return server.child.exitCode;
      }, PATIENT)
      .toBe(1);
    expect(server.output.stderr).toContain("on elsewhere) is using the replica");
  });

  test("never starts blank on a replica that it cannot restore", async () => {
    const replica = fileReplica();
    await (await replica.serve()).stop();
    const data = scratch();
    rmSync(`${replica.folder}/tenants/${replica.ids()[0]}/ltx`, { recursive: true });
    await expect(replica.serve({ data })).rejects.toThrow(/main was not restored/);
    writeFileSync(`${replica.folder}/tenants.json`, "{");
    await expect(replica.serve({ data })).rejects.toThrow(/list of tenants, is damaged/);
    rmSync(`${replica.folder}/tenants.json`);
    await expect(replica.serve({ data })).rejects.toThrow(/lost its list of tenants, and .* cannot be read/);
    expect(readdirSync(`${data}/tenants`)).toEqual([]);
  });

  test("a drill finds a replica whose rows differ, and mends it", async () => {
    const replica = fileReplica();
    const server = await replica.serve();
    const wiki = await server.wiki({ "a.md": "a" });
    await wiki.save("a.md", "b");
    expect(await wiki.cli("drill")).toContain("restores to the same content");

    // A change to the main file passes the WAL by, and so Litestream too.
    const bytes = readFileSync(wiki.file);
    const at = bytes.indexOf("feed-key") + "feed-key".length;
    writeFileSync(wiki.file, bytes.fill(bytes[at] === 0x30 ? "1" : "0", at, at + 1));
    const failed = await carrel(["drill", "--data", server.data, "--tenant", wiki.name]);
    expect(failed).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("differs in these tables: meta"),
    });
    const status = () => carrel(["status", "--data", server.data]);
    expect(await status()).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(`^drill_failed  ${wiki.name}: The replica differs`),
    });
    expect(await drill(server, wiki.name)).toBeNull();
    expect(await status()).toMatchObject({ code: 0, stdout: expect.stringMatching(/Last drill .*: passed/) });
  });

  // These two wait for the server's own timers, of 30 and 35 s.
  test.concurrent("drills a new tenant by itself", async ({ expect }) => {
    const server = await fileReplica().serve();
    const drilled = async () => (await server.operate((operator) => operator.status())).replication.drill;
    await expect.poll(drilled, WAITING).toMatchObject({ tenant: "main", error: null });
  }, 400_000);

  test.concurrent("lets go of a quiet tenant, and keeps the days promised however old its last snapshot", async ({
    expect,
  }) => {
    const replica = fileReplica();
    const first = await replica.serve();
    const { data } = first;
    const wiki = await first.wiki({ "a.md": "first" });
    await first.stop();
    const id = basename(wiki.file, ".db");
    const stored = `${replica.folder}/tenants/${id}`;
    const daysAgo = (days: number) => Date.now() - days * 86_400_000;
    const ageNewFiles = (days: number) => {
      for (const file of readdirSync(stored, { recursive: true }).map((name) => `${stored}/${name}`))
        if (statSync(file).mtimeMs > daysAgo(1)) utimesSync(file, daysAgo(days) / 1000, daysAgo(days) / 1000);
      const list = readFileSync(`${replica.folder}/tenants.json`, "utf8");
      writeFileSync(`${replica.folder}/tenants.json`, list.replace(/(?<="since":)\d+/g, "0"));
    };
    // A drill would keep the tenant from being quiet.
    const setLastSnapshot = (time: number) =>
      new Database(`${data}/catalog.db`)
        .exec(`UPDATE tenants SET snapshot_at = ${time}, drilled_at = ${Date.now()}`)
        .close();
    ageNewFiles(50);
    setLastSnapshot(0);
    await (await replica.serve({ data })).stop();
    ageNewFiles(40);
    setLastSnapshot(daysAgo(40));
    const [oldest, older] = readdirSync(`${stored}/ltx/9`);

    const server = await replica.serve({ data });
    const client = server.client(wiki.name, wiki.token);
    await client.save("a.md", "a mistake");
    const followed = async () => (await server.operate((operator) => operator.status())).replication.tenants;
    await expect.poll(followed, WAITING).not.toContainEqual(expect.objectContaining({ id }));
    expect(readdirSync(`${stored}/ltx/9`)).toEqual([older, expect.not.stringMatching(oldest)]);
    const back = (days: number) =>
      server.operate((operator) =>
        operator.restore({ tenant: wiki.name, at: daysAgo(days), as: `ago-${days}` }),
      );
    for (const days of [1, 30]) {
      expect(await back(days)).toMatchObject({ failed: [] });
      expect((await server.client(`ago-${days}`, wiki.token).note("a.md")).content).toBe("first");
    }
    expect((await back(41)).failed[0].reason).toMatch(/no longer keeps history/);

    await client.save("a.md", "third");
    expect(await drill(server, wiki.name)).toBeNull();
  }, 400_000);

  test("names a missing Litestream", async () => {
    const args = ["--litestream", `${scratch()}/litestream`];
    await expect(fileReplica().serve({ args })).rejects.toThrow(
      /cannot be run \(ENOENT\)\. Install Litestream/,
    );
  });
});
