import { randomBytes } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { beforeAll, expect, test, vi } from "vitest";
import { outsider } from "../engine/harness.ts";
import { carrelOk } from "../support/cli.ts";
import { openStream } from "../support/events.ts";
import { send } from "../support/http.ts";
import { SAVE, type Server, startServer } from "../support/server.ts";
import { zipOf } from "../vault/vaults.ts";

const TOKEN = "a-long-operator-secret-for-the-tests";

let server: Server;
let port: number;
beforeAll(async () => {
  server = await startServer({ args: ["--operator-port", "0"], env: { CARREL_OPERATOR_TOKEN: TOKEN } });
  port = Number(/operator API is at .*, port (\d+)/.exec(server.output.stdout)[1]);
});

async function api(call: string, body?: unknown, token = TOKEN) {
  const [method, path] = call.split(" ");
  const headers = { authorization: `Bearer ${token}` };
  const { status, text } = await send(port, path, { method, headers, body: JSON.stringify(body) });
  return { status, body: JSON.parse(text) };
}

const known = async (domain: string) => (await send(port, `/domains/known?domain=${domain}`)).status;
const cli = (...args: string[]) => carrelOk("tenant", ...args, "--data", server.data);

test("the operator API needs its token, and is not on the tenants' port", async () => {
  expect((await api("GET /tenants", undefined, "wrong")).status).toBe(401);
  const headers = { authorization: `Bearer ${TOKEN}`, host: "localhost" };
  const { status } = await send(server.port, "/tenants", { headers, body: '{"name":"intruder"}' });
  expect(status).toBeGreaterThanOrEqual(400);
  expect((await api("GET /tenants/intruder")).status).toBe(404);
});

test("a host creates a tenant, and hands out a token and a first admin's link", async () => {
  expect(await api("POST /tenants", { name: "fresh" })).toMatchObject({
    status: 201,
    body: { state: "active" },
  });
  const { token } = (await api("POST /tenants/fresh/tokens", { role: "editor" })).body;
  expect(await server.client("fresh", token).save("a.md", "a")).toMatchObject({ version: 1 });
  const { link } = (await api("POST /tenants/fresh/users", { login: "root", role: "admin" })).body;
  expect(link).toMatch(/^\/\S{20,}/);
});

test("takes a body of 64 KiB, and no more", async () => {
  const headers = { authorization: `Bearer ${TOKEN}` };
  const create = (bytes: number) =>
    send(port, "/tenants", { headers, body: '{"name": "roomy"}'.padEnd(bytes) });
  expect(await create(65_537)).toMatchObject({ status: 413, text: expect.stringContaining("65536 bytes") });
  expect((await create(65_536)).status).toBe(201);
});

test.each([
  ["POST /tenants", { name: "main" }, 409, /already exists/],
  ["POST /tenants", { name: "No Good" }, 400, /cannot name a tenant/],
  ["PATCH /tenants/main", { qouta: 1 }, 400, /qouta/],
  ["PATCH /tenants/main", { quota: -1 }, 400, /quota/],
  ["PATCH /tenants/main", { state: "deleted" }, 400, /state/],
  ["PUT /tenants/main/domains/other.localhost", undefined, 400, /server's own/],
  ["PUT /tenants/main/domains/a_b.example", undefined, 400, /not a bare host name/],
  ["PUT /tenants/main/domains/10.0.0.1", undefined, 400, /not a bare host name/],
  ["DELETE /deleted/main", undefined, 404, /No deleted tenant/],
  ["POST /restore", { tenant: "main" }, 400, /where the backup is/],
])("refuses %s (%#)", async (call, body, status, message) => {
  const refusal = { status, body: { errors: [{ message: expect.stringMatching(message) }] } };
  expect(await api(call, body)).toMatchObject(refusal);
});

test("a renamed tenant keeps its content and tokens, and frees its name", async () => {
  const wiki = await server.wiki({ "a.md": "a" });
  await cli("rename", wiki.name, "renamed");
  expect((await server.client("renamed", wiki.token).note("a.md")).content).toBe("a");
  expect((await wiki.request("{ __typename }")).status).toBe(404);
  expect((await api("PATCH /tenants/renamed", { name: "main" })).status).toBe(409);
});

test("a suspended tenant serves nothing, not even a cached page or an open stream", async () => {
  const wiki = await server.wiki();
  const { url } = await wiki.save("a.md", "a");
  await wiki.publish("a.md");
  expect((await wiki.anonymous.http(url)).status).toBe(200);
  const stream = await openStream(server.port, wiki.name, { authorization: `Bearer ${wiki.token}` });
  expect(stream.response.statusCode).toBe(200);
  await cli("suspend", wiki.name);
  await vi.waitUntil(() => stream.closed, { timeout: 25_000 });
  expect((await wiki.anonymous.http(url)).status).toBe(403);
  expect(await wiki.request("{ __typename }")).toMatchObject({
    status: 403,
    message: expect.stringMatching(/suspended/),
  });
  await cli("resume", wiki.name);
  expect(await wiki.save("a.md", "b")).toMatchObject({ version: 2 });
});

test("a custom domain reaches one tenant, and Caddy is told which names are known", async () => {
  const wiki = await server.wiki({ "a.md": "a" });
  const ask = (host: string) => wiki.request('{ note(path: "a.md") { content } }', {}, { host });
  await cli("domain", "add", wiki.name, "Bücher.Example.");
  expect((await ask("XN--bcher-kva.example:443")).data).toEqual({ note: { content: "a" } });
  expect((await api("PUT /tenants/main/domains/xn--bcher-kva.example")).status).toBe(409);
  const hosts = ["xn--bcher-kva.example", `${wiki.name}.localhost`, "nobody.localhost", "other.example", ""];
  expect(await Promise.all(hosts.map(known))).toEqual([200, 200, 404, 404, 404]);
  await api(`DELETE /tenants/${wiki.name}/domains/xn--bcher-kva.example`);
  expect((await ask("xn--bcher-kva.example")).status).toBe(404);
});

test("a full tenant takes no more content, ends its import, and can still make room", async () => {
  const wiki = await server.wiki({ "a.md": "a long note" });
  const { used } = (await api(`GET /tenants/${wiki.name}`)).body;
  await api(`PATCH /tenants/${wiki.name}`, { quota: used + 500_000 });
  const upload = await wiki.http("/files/big.bin", { method: "PUT", body: randomBytes(1_000_000) });
  expect(upload).toMatchObject({ status: 507, text: expect.stringContaining("storage quota") });

  const accepted = await wiki.http("/vault/imports", {
    body: await zipOf({ "b.md": "word ".repeat(150_000) }),
  });
  const report = () =>
    wiki.ok(
      "query ($id: ID!) { vaultImport(id: $id) { error job { state attempts } } }",
      JSON.parse(accepted.text),
    );
  await vi.waitUntil(async () => (await report()).vaultImport.job.state === "FAILED", { timeout: 25_000 });
  expect((await report()).vaultImport).toMatchObject({
    error: expect.stringContaining("quota"),
    job: { attempts: 1 },
  });

  await cli("quota", wiki.name, "1KB");
  const growing = { input: { path: "c.md", content: "c" } };
  expect((await wiki.request(SAVE, growing)).code).toBe("OVER_QUOTA");
  await wiki.save("a.md", "short");
  await wiki.remove("a.md");
  await expect(cli("quota", wiki.name, "lots")).rejects.toThrow(/such as 500MB/);
  await cli("quota", wiki.name, "none");
  await wiki.ok(SAVE, growing);
});

test("a deleted tenant frees its name, and can be brought back", async () => {
  const wiki = await server.wiki({ "a.md": "a" });
  const { id } = (await api(`DELETE /tenants/${wiki.name}`)).body;
  expect(await known(`${wiki.name}.localhost`)).toBe(404);
  expect(await cli("list", "--deleted")).toContain(id);
  await cli("create", wiki.name);
  expect((await api(`POST /deleted/${id}/undelete`)).status).toBe(409);
  await cli("undelete", wiki.name, "--as", "returned");
  expect((await server.client("returned", wiki.token).note("a.md")).content).toBe("a");
});

test("every standing is rebuilt from the tenants' files if the catalogue is lost", async () => {
  await api("PUT /tenants/main/domains/main.example");
  await api("PATCH /tenants/main", { quota: 10 ** 9, state: "suspended" });
  await api("POST /tenants", { name: "gone" });
  await api("DELETE /tenants/gone");
  const lists = async () => [await cli("list", "--json"), await cli("list", "--deleted")];
  const before = await lists();
  await server.stop();
  rmSync(`${server.data}/catalog.db`);
  expect(await lists()).toEqual(before);
});

test("a deletion wakes the server, which erases the tenant as its grace period ends", async () => {
  const own = await startServer({ args: ["--grace-days", "0"] });
  const { name, file } = await own.wiki();
  await own.operate((operator) => operator.deleteTenant(name));
  await expect.poll(() => existsSync(file), { timeout: 30_000 }).toBe(false);
});

test("a deleted tenant is kept for 30 days", async () => {
  const first = await startServer();
  const [inside, past] = [await first.wiki(), await first.wiki()];
  for (const { name } of [inside, past]) await first.operate((operator) => operator.deleteTenant(name));
  await first.stop();
  const age = ({ file }, ms) =>
    outsider(file)
      .exec(
        `UPDATE meta SET value = json_set(value, '$.deletedAt', ${Date.now() - ms}) WHERE key = 'standing'`,
      )
      .close();
  age(inside, 30 * 86_400_000 - 180_000);
  age(past, 30 * 86_400_000);
  rmSync(`${first.data}/catalog.db`);
  await startServer({ data: first.data });
  await expect.poll(() => existsSync(past.file)).toBe(false);
  await carrelOk("tenant", "undelete", inside.name, "--data", first.data);
  expect(existsSync(inside.file)).toBe(true);
});
