import { hash } from "node:crypto";
import { expect, it } from "vitest";
import { openStream } from "../support/events.ts";
import { SAVE, startServer } from "../support/server.ts";
import { ALLOW, CREATE } from "../webhooks/api.ts";

const MIB = 1024 * 1024;

// A thread that passes the cap is killed, and its request fails.
const server = await startServer({
  args: ["--deadline", "120", ...ALLOW],
  env: { NODE_OPTIONS: "--max-old-space-size=768" },
});
const wiki = await server.wiki({ "A.md": "text" });
/** No note changes here, so its webhook is never called. */
const hooks = await server.wiki();

const numbered = (count: number, text: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => text(n)).join("");
const save = (path: string, content = "") => wiki.request(SAVE, { input: { path, content } });
const search = (query: string) =>
  wiki.request("query ($query: String!) { search(query: $query) { nodes { note { path } } } }", { query });
const pathOf = (bytes: number) => `${`${"f".repeat(199)}/`.repeat(5)}${"n".repeat(bytes - 1003)}.md`;

const json = { "content-type": "application/json" };
const fields = (count: number) => "__typename ".repeat(count);

async function post(body: string, headers = {}) {
  return JSON.parse((await wiki.http("/graphql", { body, headers: { ...json, ...headers } })).text);
}

/** Asks for the text of a note of 1 MiB, many times over. */
const copies = (word: string) => async (count: number) => {
  await save("Mebibyte.md", word.repeat(MIB / Buffer.byteLength(word)));
  return wiki.request(`{ note(path: "Mebibyte.md") { ${numbered(count, (i) => `c${i}: content `)} } }`);
};

/** Lists of one note, nested until the innermost field is at this depth. */
function nested(depth: number) {
  const pairs = Math.floor((depth - 2) / 2);
  const [open, close] = depth % 2 ? ["notes(first: 1) { nodes {", "} }"] : ['note(path: "A.md") {', "}"];
  return `{ ${open} ${"backlinks(first: 1) { nodes { ".repeat(pairs)} path ${"} } ".repeat(pairs)} ${close} }`;
}

it.each([
  [
    "a note's bytes",
    5 * MIB,
    /5242880 bytes/,
    (n) => save("Long.md", "Some plain words. ".repeat(MIB).slice(0, n)),
  ],
  ["a note's lines", 1_500_000, /too much markup/, (n) => save("Lines.md", "\r\n".repeat(n))],
  [
    "a note's links",
    99_999,
    /too much markup/,
    (n) =>
      save(
        "Links.md",
        numbered(n, (i) => `[[n${i}]] `),
      ),
  ],
  ["a note's list items", 249_999, /too much markup/, (n) => save("List.md", "- a\n".repeat(n))],
  ["a path's bytes", 1024, /1024 bytes/, (n) => save(pathOf(n))],
  ["a name's bytes", 255, /255 bytes/, (n) => save(`${"n".repeat(n - 3)}.md`)],
  ["a search's characters", 1000, /characters/, (n) => search(`${"a".padEnd(n - 1)}b`)],
  ["a search's terms", 128, /128 terms/, (n) => search(numbered(n, (i) => `w${i} `))],
  [
    "a search's alternatives",
    20,
    /20 alternatives/,
    (n) => search(`a${numbered(n - 1, (i) => ` OR w${i}`)}`),
  ],
  [
    "a comment's characters",
    10_000,
    /10000 characters/,
    (n) =>
      wiki.request('mutation ($body: String!) { addComment(path: "A.md", body: $body) { id } }', {
        body: "c".repeat(n),
      }),
  ],
  [
    "conditions on properties",
    20,
    /20 conditions/,
    (n) => wiki.request(`{ notes(where: [${'{ property: "p", exists: true }'.repeat(n)}]) { totalCount } }`),
  ],
  ["MiB of text in a response", 64, /64 MiB/, copies("one two ")],
  ["MiB of Chinese in a response", 64, /64 MiB/, copies("汉字, ")],
  ["MiB in a response that JSON doubles", 64, /64 MiB/, copies(`汉${"\\ ".repeat(510)}.`)],
  ["a body's bytes", 16 * MIB, /16777216 bytes/, (n) => post('{"query": "{ __typename }"}'.padEnd(n))],
  [
    "a chunked body's bytes",
    16 * MIB,
    /16777216 bytes/,
    (n) => post('{"query": "{ __typename }"}'.padEnd(n), { "transfer-encoding": "chunked" }),
  ],
  [
    "an operation's tokens",
    20_000,
    /tokens \(20000\)/,
    // All but the list's items come to 27.
    (n) =>
      wiki.request(
        `{ __typename notes(where: { property: "p", equals: [${"1 ".repeat(n - 27)}] }) @skip(if: true) { totalCount } }`,
      ),
  ],
  ["an operation's fields", 1000, /fields \(1000\)/, (n) => wiki.request(`{ ${fields(n)} }`)],
  [
    "fields with fragments expanded",
    5000,
    /expanded \(5000\)/,
    (n) =>
      wiki.request(`{ ${"...F ".repeat(49)} ${fields(n - 4900)} } fragment F on Query { ${fields(99)} }`),
  ],
  ["an operation's depth", 20, /depth \(20\)/, (n) => wiki.request(nested(n))],
  [
    "an operation's cost",
    250_000,
    /cost.*250000/,
    // 1 + 1,000 * (2 + 247), and then 1 + `first`.
    (n) =>
      wiki.request(`{ notes(folder: "None", first: 1000) { nodes { backlinks(first: 247) { nodes { path } } } }
        tags(first: ${n - 249_002}) { nodes { name } } }`),
  ],
  [
    "an idempotency key's characters",
    255,
    /255/,
    (n) =>
      wiki.request(SAVE, { input: { path: "Key.md", content: "" } }, { "idempotency-key": "k".repeat(n) }),
  ],
  [
    "a webhook's URL",
    4096,
    /4096 characters/,
    (n) => hooks.request(CREATE, { input: { url: `http://127.0.0.1:${server.port}/`.padEnd(n, "a") } }),
  ],
])("takes the most of %s, and refuses one more by name", async (_, most, cause, attempt) => {
  expect((await attempt(most)).errors).toBeUndefined();
  expect((await attempt(most + 1)).errors).toMatchObject([
    {
      message: expect.stringMatching(cause),
      extensions: { code: expect.stringMatching(/^(TOO_LARGE|BAD_INPUT)$/) },
    },
  ]);
});

it("still has the notes that it refused to enlarge", async () => {
  expect((await wiki.note("Long.md")).content).toHaveLength(5 * MIB);
  expect(await wiki.note("List.md", "version")).toEqual({ version: 1 });
});

it("counts a control character in a response as the six bytes that JSON makes of it", async () => {
  const attempt = copies(`汉${"\x01".repeat(1021)}`);
  expect((await attempt(64)).message).toMatch(/64 MiB/);
  expect((await attempt(10)).errors).toBeUndefined();
});

it.each([
  ["comments on a note", 5000, (n) => `c${n}: addComment(path: "A.md", body: "c") { id } `],
  [
    "webhooks",
    100,
    (n) => `w${n}: createWebhook(input: { url: "http://127.0.0.1:${server.port}/" }) { secret } `,
  ],
])("holds the most %s, and refuses one more by name", async (_, most, field) => {
  const own = await server.wiki({ "A.md": "" });
  for (let held = 0; held < most; held += 100) await own.ok(`mutation { ${numbered(100, field)} }`);
  expect(await own.request(`mutation { ${field(0)} }`)).toMatchObject({
    code: "TOO_LARGE",
    message: expect.stringContaining(`at most ${most}`),
  });
});

it.each([
  ["characters in a tenant's name", 63, (operator, n) => operator.createTenant("t".repeat(n))],
  [
    "domains",
    100,
    async (operator, n) => {
      for (let i = 0; i < n; i++) await operator.addDomain(hooks.name, `d${i}.example`);
    },
  ],
])("lets the operator have the most %s, and no more", async (_, most, attempt) => {
  await server.operate((operator) => attempt(operator, most));
  await expect(server.operate((operator) => attempt(operator, most + 1))).rejects.toThrow(` ${most} `);
});

it("keeps a subscription of 10,000 characters, and no longer one", async () => {
  const statusOf = async (length: number) => {
    const query = `${"subscription{changes{nodes{".padEnd(length - 8, "a")}:path}}}`;
    const stream = await openStream(
      server.port,
      wiki.name,
      { authorization: `Bearer ${wiki.token}` },
      { query },
    );
    stream.close();
    return stream.response.statusCode;
  };
  expect([await statusOf(10_000), await statusOf(10_001)]).toEqual([200, 413]);
});

it("remembers a persisted query of 50,000 characters, and no longer one", async () => {
  const recalled = async (length: number) => {
    const query = "{ __typename }".padEnd(length);
    const extensions = { persistedQuery: { version: 1, sha256Hash: hash("sha256", query) } };
    expect((await post(JSON.stringify({ query, extensions }))).errors).toBeUndefined();
    return (await post(JSON.stringify({ extensions }))).errors?.[0].message;
  };
  expect([await recalled(50_000), await recalled(50_001)]).toEqual([undefined, "PersistedQueryNotFound"]);
});

it.each([
  ["search_notes", 50, (first) => ({ query: "text", first })],
  ["list_notes", 200, (first) => ({ first })],
  [
    "edit_note",
    50,
    (length) => ({
      path: "A.md",
      baseVersion: 1,
      edits: Array(length).fill({ oldText: "xt", newText: "xt." }),
    }),
  ],
])("lets the tool %s take %i items, and no more", async (name, most, input) => {
  const call = async (count: number) => {
    const params = { name, arguments: input(count) };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
    const headers = { ...json, accept: "application/json, text/event-stream" };
    return JSON.parse(/\{.*\}/.exec((await wiki.http("/mcp", { body, headers })).text)[0]).result;
  };
  expect(await call(most + 1)).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining(`${most}`) }],
  });
  expect((await call(most)).isError).toBeUndefined();
});

it.each(["Long", "Lines", "Links", "List"])("shows the page of the largest note: %s", async (name) => {
  expect((await wiki.http(`/wiki/${name}`)).status).toBe(200);
});

it("refuses to preview what it would refuse to save", async () => {
  const preview = 'query ($content: String!) { preview(path: "A.md", content: $content) { html } }';
  expect((await wiki.request(preview, { content: "- a\n".repeat(MIB) })).code).toBe("TOO_LARGE");
});
