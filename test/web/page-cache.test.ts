import { setImmediate } from "node:timers/promises";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { PageCache } from "../../src/web/page-cache.ts";
import { startServer } from "../support/server.ts";

const server = await startServer();

async function published(notes) {
  const wiki = await server.wiki(notes);
  await wiki.publish("");
  return { ...wiki, page: async (name) => (await wiki.anonymous.http(`/wiki/${name}`)).text };
}

it("serves a page compressed as asked, and answers its ETag with 304 until it changes", async () => {
  const wiki = await published({ "A.md": "first" });
  const get = (headers) => wiki.anonymous.http("/wiki/A", { headers });
  const [plain, gzip, br] = await Promise.all(
    ["identity", "gzip, br;q=0", "gzip, br"].map((list) => get({ "accept-encoding": list })),
  );
  expect([gunzipSync(gzip.bytes).toString(), brotliDecompressSync(br.bytes).toString()]).toEqual([
    plain.text,
    plain.text,
  ]);
  expect(await get({ "if-none-match": plain.headers.etag })).toMatchObject({ status: 304, text: "" });
  await wiki.save("A.md", "second");
  expect(await get({ "if-none-match": plain.headers.etag })).toMatchObject({
    status: 200,
    text: expect.stringContaining("second"),
  });
});

it("evicts the pages that a save affects, and no others", async () => {
  const notes = {
    Saved: "old [[Dropped]] \n\n[[Kept]]",
    Embedder: "![[Saved]]",
    Linker: "[[Saved]]",
    Dropped: "",
    Kept: "",
    Added: "",
    Other: "",
  };
  const wiki = await published(
    Object.fromEntries(Object.entries(notes).map(([name, text]) => [`${name}.md`, text])),
  );
  for (const name of Object.keys(notes)) await wiki.page(name);
  // Behind the server's back, so that only a page that is rendered again shows it.
  new Database(wiki.file).exec("UPDATE notes SET content = content || char(10, 10) || 'rerendered'").close();
  await wiki.save("Saved.md", "new [[Added]] \n\n[[Kept]]\n\nrerendered");
  const fresh = [];
  for (const name of Object.keys(notes)) if ((await wiki.page(name)).includes("rerendered")) fresh.push(name);
  expect(fresh).toEqual(["Saved", "Embedder", "Dropped", "Added"]);
});

it("shows at once a link's new target, a backlink's new title, a deletion and a closing", async () => {
  const wiki = await published({ "A.md": "[[B]]" });
  expect(await wiki.page("A")).toContain("missing-link");
  await wiki.save("B.md", "");
  expect(await wiki.page("A")).not.toContain("missing-link");
  expect(await wiki.page("B")).toContain('href="/wiki/A"');
  await wiki.save("A.md", "---\ntitle: Renamed\n---\n[[B]]");
  expect(await wiki.page("B")).toContain("Renamed");
  await wiki.remove("A.md");
  expect(await wiki.page("B")).not.toContain("Renamed");
  await wiki.publish("", false);
  expect((await wiki.anonymous.http("/wiki/B")).status).toBe(404);
});

it("is never stale after a save's reply, while others keep requesting the page", async () => {
  const wiki = await published({ "A.md": "" });
  let saving = true;
  const readers = Array.from({ length: 6 }, async () => {
    while (saving) await wiki.page("A");
  });
  const stale = [];
  for (let version = 0; version < 100; version++) {
    await wiki.save("A.md", `marker${version}end\n\n${"Some *text* to render.\n\n".repeat(100)}`);
    if (!(await wiki.page("A")).includes(`marker${version}end`)) stale.push(version);
  }
  saving = false;
  await Promise.all(readers);
  expect(stale).toEqual([]);
});

it("never gives a member's page to an anonymous reader, or one tenant's to another", async () => {
  const [wiki, other] = [await server.wiki({ "A.md": "secret" }), await published({ "A.md": "open" })];
  expect((await wiki.http("/wiki/A")).text).toContain("secret");
  expect(await other.page("A")).toContain("open");
  expect((await wiki.anonymous.http("/wiki/A")).status).toBe(404);
});

it.each(["graphql", "healthz", "t/main/graphql", "100% ?#&<b>\"'", "日本/語.md"])(
  "gives the note %s a page, with its name as text",
  async (name) => {
    const wiki = await published({});
    const { status, text } = await wiki.anonymous.http((await wiki.save(`${name}.md`, "the body")).url);
    expect([status, text.includes("the body"), text.includes("<b>")]).toEqual([200, true, false]);
  },
);

describe("the cache itself", () => {
  const page = (text, topics = ["a"]) => ({ body: Buffer.from(text), topics });

  it("neither keeps nor shares a render that a commit overtook", async () => {
    const cache = new PageCache(1e6);
    let finish: (value: unknown) => void;
    const slow = cache.get(
      "t",
      "p",
      () =>
        new Promise((resolve) => {
          finish = resolve;
        }),
    );
    cache.changed("t", ["a"]);
    expect(await cache.get("t", "p", async () => page("new"))).toEqual(page("new"));
    finish(page("old"));
    await slow;
    expect(await cache.get("t", "p", async () => page("third"))).toEqual(page("new"));
  });

  it("never answers with a page that a commit has outdated, however commits and renders interleave", async () => {
    const topic = fc.constantFrom("a", "b", "c");
    const step = fc.tuple(
      fc.constantFrom("get", "finish", "change", "lose"),
      fc.constantFrom("t", "u"),
      topic,
    );
    const check = async (steps) => {
      const cache = new PageCache(1e6);
      const versions = new Map();
      const [renders, answers] = [[], []];
      for (const [action, tenant, name] of steps) {
        const version = versions.get(tenant + name) ?? 0;
        const render = () => new Promise((done) => renders.push(() => done(page(`${version}`, [name]))));
        if (action === "get") answers.push([cache.get(tenant, name, render), version]);
        else if (action === "finish") await setImmediate(renders.splice(name === "a" ? 0 : -1, 1)[0]?.());
        else {
          versions.set(tenant + name, version + 1);
          if (action === "change") cache.changed(tenant, [name]);
          else cache.anythingMayHaveChanged();
        }
      }
      for (const finish of renders) finish();
      for (const [answer, version] of answers) expect(String((await answer).body)).toBe(`${version}`);
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { size: "large" }), check), { seed: 3, numRuns: 200 });
  });

  it("still drops an outdated page after any number of other changes, and keeps an idle tenant's", async () => {
    const cache = new PageCache(1e6);
    for (const tenant of ["busy", "idle"]) await cache.get(tenant, "p", async () => page("old"));
    cache.changed("busy", ["a"]);
    for (let other = 0; other < 50_000; other++) cache.changed("busy", [`${other}`]);
    expect(await cache.get("busy", "p", async () => page("new"))).toEqual(page("new"));
    expect(await cache.get("idle", "p", async () => page("new"))).toEqual(page("old"));
  });

  it("stays within its size by dropping the least recently used", async () => {
    const cache = new PageCache(100_000);
    for (let name = 0; name < 50; name++) await cache.get("t", `${name}`, async () => page("x".repeat(5000)));
    const sizes = await Promise.all(
      ["0", "49"].map(async (name) => (await cache.get("t", name, async () => page(""))).body.length),
    );
    expect(sizes).toEqual([0, 5000]);
  });
});
