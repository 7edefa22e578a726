import fc from "fast-check";
import { expect, it } from "vitest";
import { startServer } from "../support/server.ts";

const server = await startServer();

const FOLDERS = ["", "a/", "a/b/", "a b/", "a0/", "я/", "😀/"];
const NOTES = FOLDERS.flatMap((folder) => ["a.md", "a.md.md", "b0.md", "ｚ.md"].map((name) => folder + name));
const PAGE = `query ($path: String!, $after: String, $first: Int) {
  folder(path: $path, first: $first, after: $after) { nodes { path } pageInfo { hasNextPage endCursor } } }`;

async function entriesOf(client, path, first, after = null) {
  const { nodes, pageInfo } = (await client.ok(PAGE, { path, first, after })).folder;
  const rest = pageInfo.hasNextPage ? await entriesOf(client, path, first, pageInfo.endCursor) : [];
  return [...nodes.map((node) => node.path), ...rest];
}

it("lists in a folder all that is readable and no more, wherever the hidden stretches lie", async () => {
  const wiki = await server.wiki(Object.fromEntries(NOTES.map((path) => [path, ""])));
  const rule = fc.tuple(fc.oneof(fc.constantFrom(...FOLDERS), fc.constantFrom(...NOTES)), fc.boolean());
  const sizes = new Set();
  await fc.assert(
    fc.asyncProperty(rule, fc.integer({ min: 1, max: 6 }), async ([place, open], first) => {
      await wiki.publish(place, open);
      const readable = (await wiki.anonymous.ok("{ notes { nodes { path } } }")).notes.nodes;
      sizes.add(readable.length);
      for (const folder of FOLDERS.slice(0, 3)) {
        const inside = readable.filter(({ path }) => path.startsWith(folder));
        const expected = new Set(inside.map(({ path }) => folder + path.slice(folder.length).split("/")[0]));
        expect(await entriesOf(wiki.anonymous, folder, first)).toEqual([...expected]);
      }
    }),
    { seed: 3, numRuns: 80, endOnFailure: true },
  );
  expect(sizes.size).toBeGreaterThan(8);
});

it("takes a folder with or without its slashes, as the other lists do", async () => {
  const wiki = await server.wiki({ "a/b.md": "" });
  for (const path of ["a", "a/", "/a", "/a/"])
    expect(await entriesOf(wiki, path, 5), path).toEqual(["a/b.md"]);
});
