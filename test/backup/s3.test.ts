import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { AwsClient } from "aws4fetch";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { carrel } from "../support/cli.ts";
import { freePort } from "../support/ports.ts";
import { programAt } from "../support/programs.ts";
import { scratch } from "../support/scratch.ts";
import { startServer } from "../support/server.ts";
import { drill, litestream, PATIENT } from "./fixtures.ts";

const minio = programAt("minio");
const key = { accessKeyId: "carrel-test", secretAccessKey: "carrel-test-secret", region: "eu-test-1" };
const env = {
  AWS_ACCESS_KEY_ID: key.accessKeyId,
  AWS_SECRET_ACCESS_KEY: key.secretAccessKey,
  // Litestream 0.5.10 fails if it inherits one.
  AWS_CA_BUNDLE: "",
};

describe.skipIf(!litestream || !minio)("a replica in an object store", { timeout: 180_000 }, () => {
  const client = new AwsClient({ ...key, service: "s3", retries: 0 });
  const disk = scratch();
  let endpoint: string;
  let store: ChildProcess;

  async function startStore() {
    const args = ["server", disk, "--address", new URL(endpoint).host, "--quiet", "--certs-dir", scratch()];
    const settings = {
      MINIO_ROOT_USER: key.accessKeyId,
      MINIO_ROOT_PASSWORD: key.secretAccessKey,
      MINIO_SITE_REGION: key.region,
      MINIO_UPDATE: "off",
      MINIO_BROWSER: "off",
    };
    store = spawn(minio, args, { env: { ...settings, HOME: scratch() }, stdio: "ignore" });
    const made = async () =>
      [200, 409].includes((await client.fetch(`${endpoint}/wikis`, { method: "PUT" })).status);
    await vi.waitUntil(() => made().catch(() => false), PATIENT);
  }

  beforeAll(async () => {
    endpoint = `http://127.0.0.1:${await freePort()}`;
    await startStore();
  }, 90_000);
  afterAll(() => void store.kill("SIGKILL"));

  const url = (path: string) => `s3://${path}?endpoint=${endpoint}&region=${key.region}`;
  const serve = (path: string, keys = env) => startServer({ args: ["--replica", url(path)], env: keys });
  const listing = async () => (await client.fetch(`${endpoint}/wikis?list-type=2`)).text();

  test("is drilled, restored to a time, restored whole after a kill, and erased", async () => {
    const first = await serve("wikis/node/one");
    const wiki = await first.wiki({ "a.md": "first" });
    expect(await drill(first, wiki.name)).toBeNull();
    const at = new Date().toISOString();
    await wiki.save("a.md", "second");
    expect(await drill(first, wiki.name)).toBeNull();
    await expect(serve("wikis/node/one")).rejects.toThrow(/Another server/);
    await first.stop("SIGKILL");

    const second = await serve("wikis/node/one");
    await second.operate((operator) =>
      operator.restore({ tenant: wiki.name, at: Date.parse(at), as: "earlier" }),
    );
    const textIn = async (name: string) => (await second.client(name, wiki.token).note("a.md")).content;
    expect([await textIn(wiki.name), await textIn("earlier")]).toEqual(["second", "first"]);

    const { id, replaces } = await second.operate((operator) => operator.deleteTenant(wiki.name));
    const traces = async () => (await listing()).match(new RegExp([id, ...replaces].join("|"), "g")) ?? [];
    expect(new Set(await traces()).size).toBe(2);
    await second.operate((operator) => operator.eraseTenant(id));
    expect(await traces()).toEqual([]);
    expect((await second.stop()).code).toBe(0);
  });

  test("its path may hold every character that is allowed", async () => {
    const server = await serve("wikis/a+b@c=d~e");
    const { name } = await server.wiki({ "a.md": "first" });
    expect(await drill(server, name)).toBeNull();
    const { id } = await server.operate((operator) => operator.deleteTenant(name));
    expect(await listing()).toContain("<Key>a+b@c=d~e/tenants.json<");
    expect(await listing()).toContain(`<Key>a+b@c=d~e/tenants/${id}/`);
    await server.operate((operator) => operator.eraseTenant(id));
    expect(await listing()).not.toContain(id);
    await server.stop();
  });

  test("a wrong key or bucket stops the start, and is never taken for an empty replica", async () => {
    await expect(serve("wikis/two", { ...env, AWS_SECRET_ACCESS_KEY: "wrong" })).rejects.toThrow(
      /SignatureDoesNotMatch/,
    );
    await expect(serve("missing/two")).rejects.toThrow(/NoSuchBucket/);
  });

  test("saves go on while the store is down, show as lag, and are restored even without the list", async () => {
    const server = await serve("wikis/three");
    const wiki = await server.wiki({ "a.md": "before" });
    expect(await drill(server, wiki.name)).toBeNull();
    const lag = async () => {
      const { replication } = await server.operate((operator) => operator.status());
      return Math.max(...replication.tenants.map(({ lagSeconds }) => lagSeconds));
    };
    store.kill("SIGKILL");
    await once(store, "exit");
    await wiki.save("a.md", "during");
    await expect.poll(lag, PATIENT).toBeGreaterThan(2);
    await startStore();
    await expect.poll(lag, { ...PATIENT, timeout: 120_000 }).toBe(0);

    expect((await server.stop()).code).toBe(0);
    await client.fetch(`${endpoint}/wikis/three/tenants.json`, { method: "DELETE" });
    const data = scratch();
    expect((await carrel(["restore", "--replica", url("wikis/three"), "--data", data], env)).code).toBe(0);
    expect((await (await startServer({ data })).client(wiki.name, wiki.token).note("a.md")).content).toBe(
      "during",
    );
  });
});
