import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { startServer } from "../support/server.ts";

const server = await startServer();

async function published(notes) {
  const wiki = await server.wiki(notes);
  await wiki.publish("");
  return wiki;
}

const all = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const mainOf = async (client, path) => /<main.*<\/main>/s.exec((await client.http(path)).text)[0];
const listed = async (client, path) => all(await mainOf(client, path), /<li[^>]*><a[^>]* href="([^"]*)"/g);

describe("a note's page", () => {
  it("has one title, whether or not the note begins with its own", async () => {
    const wiki = await server.wiki({ "A.md": "# Own title\n\ntext", "B.md": "text" });
    const titles = async (path) => all(await mainOf(wiki, path), /<h1[^>]*>(.*?)<\/h1>/g);
    expect([await titles("/wiki/A"), await titles("/wiki/B")]).toEqual([["Own title"], ["B"]]);
  });

  it("has breadcrumbs, properties, a language, contents and backlinks without any script", async () => {
    const wiki = await published({
      "a/b/C.md": "---\nlang: de\nowner: <x>\ntags: [one]\n---\n## First\n\n### Inner\n\n## Contents",
      "D.md": "Words around [[C]].",
    });
    const { text } = await wiki.anonymous.http("/wiki/a/b/C");
    const linksIn = (label) =>
      all(new RegExp(`aria-label="${label}".*?</nav>`).exec(text)[0], /href="(.*?)"/g);
    expect(linksIn("Breadcrumbs")).toEqual(["/wiki/", "/wiki/a/", "/wiki/a/b/"]);
    expect(linksIn("On this page")).toEqual(["#h-first", "#h-inner", "#h-contents"]);
    for (const part of [
      ' lang="de"',
      "<dt>owner</dt><dd>&lt;x&gt;</dd>",
      'href="/tags/one"',
      "Words around C.",
    ])
      expect(text).toContain(part);
  });

  it("offers a missing note to those who may write it, where the link will find it", async () => {
    const wiki = await published({
      "a/From.md": "[[Near]] [[b/Far|far]] [up](../Up.md) [[photo.png]] [[.bad]]",
    });
    const offers = async (client) => all(await mainOf(client, "/wiki/a/From"), /missing-link" href="(.*?)"/g);
    expect(await offers(wiki)).toEqual(["/edit/a/Near", "/edit/b/Far", "/edit/Up"]);
    expect([await offers(wiki.anonymous), await offers(await wiki.as("viewer"))]).toEqual([[], []]);
    for (const path of ["a/Near.md", "b/Far.md", "Up.md"]) await wiki.save(path, "");
    expect(await offers(wiki)).toEqual([]);
  });

  it("is the same for a private note as for an absent one, and offers a writer to create it", async () => {
    const wiki = await server.wiki();
    const absent = await wiki.anonymous.http("/wiki/Plan");
    expect(await wiki.http("/wiki/Plan")).toMatchObject({
      status: 404,
      text: expect.stringContaining('href="/edit/Plan"'),
    });
    await wiki.save("Plan.md", "");
    expect(await wiki.anonymous.http("/wiki/Plan")).toMatchObject({ status: 404, text: absent.text });
    expect(absent.text).toContain('href="/sign-in?next=%2Fwiki%2FPlan"');
  });

  it("follows each member's own access, though its rendering is reused", async () => {
    const wiki = await server.wiki({ "A.md": "![[B]]", "B.md": "first" });
    const editor = await wiki.as("editor");
    // A rendering is kept from its second use.
    for (const _ of [1, 2, 3]) expect(await mainOf(editor, "/wiki/A")).toContain("first");
    await wiki.save("B.md", "second");
    expect(await mainOf(editor, "/wiki/A")).toContain("second");
    await wiki.ok('mutation { setRestricted(path: "B.md", restricted: true) { path } }');
    expect(await mainOf(wiki, "/wiki/A")).toContain("second");
    expect(await mainOf(editor, "/wiki/A")).not.toContain("second");
  });
});

describe("lists", () => {
  it("put a folder's subfolders first and its numbers in order", async () => {
    const wiki = await server.wiki({ "f/10.md": "", "f/2.md": "", "f/z/a.md": "" });
    expect(await listed(wiki, "/wiki/F/")).toEqual(["/wiki/f/z/", "/wiki/f/2", "/wiki/f/10"]);
  });

  it("show tags, and under a tag the notes of its nested tags", async () => {
    const wiki = await server.wiki({ "A.md": "#trip", "B.md": "#trip/Asia", "C.md": "#tripod" });
    expect(await listed(wiki, "/tags")).toEqual(["/tags/trip", "/tags/trip/asia", "/tags/tripod"]);
    expect(await listed(wiki, "/tags/Trip")).toEqual(["/tags/trip/asia", "/wiki/A", "/wiki/B"]);
  });

  it("show members who changed what, and the public neither authors nor what has gone", async () => {
    const wiki = await published({ "A.md": "", "Gone.md": "" });
    for (const text of ["one", "two"]) await wiki.save("A.md", text);
    await wiki.remove("Gone.md");
    expect(all(await mainOf(wiki, "/recent"), /<\/bdi> (\w+) it/g)).toEqual([
      "deleted",
      "edited",
      "created",
      "created",
    ]);
    expect(await mainOf(wiki, "/recent")).toContain('href="/history/A?version=3&amp;from=1"');
    expect(await listed(wiki.anonymous, "/recent")).toEqual(["/wiki/A"]);
    expect(await mainOf(wiki.anonymous, "/recent")).not.toMatch(/admin|Gone/);
  });

  it.each(["wiki", "graph", "history", "edit"])(
    "follow a moved note from its old address in /%s",
    async (section) => {
      const wiki = await published({ "Old name.md": "" });
      await wiki.move("Old name.md", "Team/New name.md");
      await wiki.publish("Team", false);
      const { status, headers } = await wiki.http(`/${section}/Old%20name`);
      expect([status, headers.location?.split("?")[0]]).toEqual([302, `/${section}/Team/New%20name`]);
      expect((await wiki.anonymous.http(`/${section}/Old%20name`)).text).not.toContain("Team");
    },
  );

  it("offer the graph of a folder that comes after hundreds of notes", async () => {
    const wiki = await server.wiki({ "Zoo/Ape.md": "" });
    await Promise.all(
      [..."abcdefghij"].map(async (name) => {
        for (let n = 0; n < 21; n++) await wiki.save(`${name}${n}.md`, "");
      }),
    );
    expect(all(await mainOf(wiki, "/graph"), /<option value="([^"]+)"/g)).toEqual(["Zoo/"]);
  });

  it("lead through all search results, a page at a time", async () => {
    const names = Array.from({ length: 25 }, (_, n) => `n${n}`);
    const wiki = await server.wiki(Object.fromEntries(names.map((name) => [`${name}.md`, "word"])));
    const [next] = all(await mainOf(wiki, "/search?q=word"), /href="([^"]*)" rel="next"/g);
    const found = [
      await listed(wiki, "/search?q=word"),
      await listed(wiki, `/search${next.replace("&amp;", "&")}`),
    ];
    expect(found.flat().sort()).toEqual(names.map((name) => `/wiki/${name}`).sort());
  });

  it.each([
    ["/", "Write the first note"],
    ["/tags", "Tags are written like"],
    ["/recent", "Notes appear here"],
    ["/search?q=word", "Nothing matches"],
  ])("say at %s what to do when there is nothing", async (path, advice) => {
    expect(await mainOf(await server.wiki(), path)).toContain(advice);
  });
});

describe("public notes", () => {
  it("alone are in the sitemap and the feed, whoever asks", async () => {
    const wiki = await server.wiki({ "open/Q&A.md": "Some \u0001words %%aside%%", "Closed.md": "" });
    await wiki.publish("open");
    const url = `http://${wiki.name}.localhost:${server.port}/wiki/open/Q%26A`;
    for (const client of [wiki, wiki.anonymous]) {
      expect(all((await client.http("/sitemap.xml")).text, /<loc>(.*?)</g)).toEqual([url]);
      const { text, headers } = await client.http("/feed.xml");
      expect(headers["content-type"]).toContain("application/atom+xml");
      expect(all(text, /<entry>.*?<title>(.*?)</g)).toEqual(["Q&amp;A"]);
      expect(all(text, /<summary>(.*?)</g)).toEqual(["Some words"]);
    }
  });

  it("are split among several sitemaps in a large wiki", async () => {
    const wiki = await published({ "A.md": "" });
    new Database(wiki.file).exec("UPDATE sqlite_sequence SET seq = 12000 WHERE name = 'files'").close();
    await wiki.save("B.md", "");
    const locations = async (path) => all((await wiki.anonymous.http(path)).text, /<loc>http:..[^/]*(.*?)</g);
    const parts = await locations("/sitemap.xml");
    expect(await Promise.all(parts.map(locations))).toEqual([["/wiki/A"], ["/wiki/B"]]);
  });

  it("describe themselves for link previews, at the host name that was asked", async () => {
    const wiki = await published({ "A.md": '---\ndescription: A "short" one\n---\n![[p.png]]' });
    await wiki.http("/files/p.png", { method: "PUT", body: "picture" });
    for (const host of [`${wiki.name}.localhost:1`, `${wiki.name}.localhost:2`]) {
      const { text } = await wiki.anonymous.http("/wiki/A", { headers: { host } });
      const tags = [...text.matchAll(/property="og:(\w+)" content="(.*?)"/g)].map((match) => match.slice(1));
      expect(Object.fromEntries(tags)).toEqual({
        type: "article",
        title: "A",
        site_name: wiki.name,
        description: "A &quot;short&quot; one",
        url: `http://${host}/wiki/A`,
        image: `http://${host}/files/p.png`,
      });
    }
  });
});

it("answers a broken address with a page that says what is wrong", async () => {
  const { status, text } = await (await server.wiki()).http("/wiki/%E0%A4", {
    headers: { accept: "text/html" },
  });
  expect([status, text]).toEqual([400, expect.stringContaining("broken percent escape")]);
});
