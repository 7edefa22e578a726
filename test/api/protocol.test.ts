import { serverAudits } from "graphql-http";
import { describe, expect, it } from "vitest";
import { send } from "../support/http.ts";
import { SAVE, startServer } from "../support/server.ts";

const server = await startServer();
const wiki = await server.wiki({ "A.md": "[[A]]" });
const json = { "content-type": "application/json" };

// The second round meets operations that the server knows, which take its shorter path.
describe.each(["first", "second"])("the GraphQL-over-HTTP audit, %s round", () => {
  const audits = serverAudits({ url: `http://127.0.0.1:${server.port}/graphql` });
  it.each(audits.filter(({ name }) => /^(MUST|SHOULD)/.test(name)))("$name", async ({ fn }) => {
    const { status, reason } = await fn();
    expect({ status, reason }).toEqual({ status: "ok" });
  });
});

describe("a repeated request", () => {
  const query =
    "query Read($path: String!, $all: Boolean = false) { note(path: $path) { title tags @include(if: $all) } }";

  /** The first answer, which the later ones must equal. */
  async function steadyAnswer(text, variables) {
    const answers = [];
    for (let round = 0; round < 25; round++) {
      const { status, headers, data, errors } = await wiki.request(text, variables, {
        accept: "application/graphql-response+json",
      });
      answers.push({ status, type: headers["content-type"], data, errors });
    }
    expect(answers).toEqual(answers.map(() => answers[0]));
    return answers[0];
  }

  it.each([
    ["a hit", { path: "A.md", all: true }, 200],
    ["a miss", { path: "B.md" }, 200],
    ["a variable of the wrong type", { path: 1 }, 400],
    ["a missing variable", {}, 400],
  ])("is answered as the first was, also once compiled: %s", async (name, variables, status) => {
    expect((await steadyAnswer(`${query} # ${name}`, variables)).status).toBe(status);
  });

  it.each([
    '($v: Boolean = true) { note(path: "A.md") { title tags @include(if: $v) } }',
    '($v: Boolean = false) { note(path: "A.md") { title ... @skip(if: $v) { tags } } }',
    "($v: Boolean = true) { ...F @include(if: $v) } fragment F on Query { __typename }",
    '($v: String = "A.md") { note(path: $v) { title } }',
    "($v: Int) { dashboard(days: $v) { days { views } } }",
  ])(
    "refuses a null where a default stands in for a required value, also once compiled: %s",
    async (text) => {
      const { errors } = await steadyAnswer(`query ${text}`, { v: null });
      expect(errors).toMatchObject([
        { message: expect.stringContaining("must not be null"), extensions: { code: "BAD_INPUT" } },
      ]);
      expect((await steadyAnswer(`query ${text} # left out`, {})).errors).toBeUndefined();
    },
  );

  it("keeps a field whatever its alias", async () => {
    for (let round = 0; round < 25; round++) {
      expect((await wiki.request("{ __proto__: __typename }")).text).toBe('{"data":{"__proto__":"Query"}}');
    }
  });

  it("keeps text in a literal as text once compiled", async () => {
    const path = `$\{1}\`'"*/ \u2028</script>.md`.replace("*/", "*").replace("</", "<");
    await wiki.save(path, "x");
    for (let round = 0; round < 25; round++) {
      expect((await wiki.ok(`{ note(path: ${JSON.stringify(path)}) { path } }`)).note).toEqual({ path });
    }
  });
});

describe("limits", () => {
  const nested = (depth, first) =>
    `{ note(path: "A.md") { ${`backlinks(first: ${first}) { nodes { `.repeat(depth)} path ${"} }".repeat(depth)} } }`;
  const aliases = (count) => `{ ${Array.from({ length: count }, (_, n) => `a${n}: __typename`).join(" ")} }`;
  const doubling = Array.from(
    { length: 12 },
    (_, n) => `fragment F${n} on Query { ...F${n + 1} ...F${n + 1} }`,
  );

  it.each([
    ["depth", nested(9, 1), nested(10, 1)],
    ["cost", nested(2, 100), nested(3, 100)],
    ["aliases", aliases(100), aliases(101)],
    ["fields", `{ ${"__typename ".repeat(100)} }`, `{ ${"__typename ".repeat(1001)} }`],
    [
      "fragments expanded",
      "{ ...F ...F } fragment F on Query { __typename }",
      `{ ...F0 } ${doubling.join(" ")} fragment F12 on Query { __typename }`,
    ],
    ["`first`", "{ notes(first: 1000) { totalCount } }", "{ notes(first: 1001) { totalCount } }"],
  ])("allow ordinary use and name the limit on %s", async (name, within, past) => {
    expect((await wiki.request(within)).errors).toBeUndefined();
    expect(await wiki.request(past)).toMatchObject({
      code: "TOO_LARGE",
      message: expect.stringContaining(name),
    });
  });

  it("weigh page sizes that come in variables, on every request", async () => {
    const query = `query ($n: Int) ${nested(3, "$n")}`;
    expect((await wiki.request(query, { n: 5 })).errors).toBeUndefined();
    expect((await wiki.request(query, { n: 100 })).code).toBe("TOO_LARGE");
  });

  it("refuse brackets nested past the parser's stack", async () => {
    expect((await wiki.request(`{ note(path: ${"[".repeat(15_000)}) { path } }`)).code).toBe("TOO_LARGE");
  });

  it.each([
    ["declared", {}],
    ["chunked", { "transfer-encoding": "chunked" }],
  ])("refuse a %s body over 16 MiB", async (_, headers) => {
    const body = JSON.stringify({
      query: "{ __typename }",
      variables: { pad: "x".repeat(17 * 1024 * 1024) },
    });
    expect((await wiki.http("/graphql", { body, headers: { ...json, ...headers } })).status).toBe(413);
  });

  it("take a chunked body of ordinary size", async () => {
    const reply = await wiki.http("/graphql", {
      body: '{"query":"{ __typename }"}',
      headers: { ...json, "transfer-encoding": "chunked" },
    });
    expect(reply.text).toBe('{"data":{"__typename":"Query"}}');
  });
});

it("refuses a body that is not UTF-8 instead of saving it garbled", async () => {
  const body = Buffer.from(
    JSON.stringify({ query: SAVE, variables: { input: { path: "L.md", content: "café" } } }),
    "latin1",
  );
  const reply = await wiki.http("/graphql", { body, headers: json });
  expect([reply.status, reply.text]).toEqual([400, expect.stringContaining("not valid UTF-8")]);
  expect(await wiki.note("L.md")).toBeNull();
});

it("names the missing header when JSON comes as a form, as curl sends it by default", async () => {
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const reply = await wiki.http("/graphql", { body: '{"query":"{ __typename }"}', headers });
  expect([reply.status, reply.text]).toEqual([
    400,
    expect.stringContaining("Content-Type: application/json"),
  ]);
});

it("answers a client that accepts only multipart/mixed in valid HTTP", async () => {
  const headers = { ...json, accept: "multipart/mixed" };
  const { text } = await wiki.http("/graphql", { headers, body: '{"query":"{ __typename }"}' });
  expect(text).toContain('{"data":{"__typename":"Query"}}');
});

it.each(["2099-02-30T00:00:00Z", "2099-04-31T09:00+02:00", "2099-01-01", "2099-01-01T00:00:00"])(
  "refuses %s as a DateTime, and says what one is",
  async (at) => {
    const share = 'mutation ($at: DateTime) { createShareLink(path: "A.md", expiresAt: $at) { url } }';
    expect(await wiki.request(share, { at })).toMatchObject({
      code: "BAD_INPUT",
      message: expect.stringContaining("ISO 8601"),
    });
  },
);

it("runs no mutation from a GET", async () => {
  const query = encodeURIComponent('mutation { deleteNote(path: "A.md") }');
  expect((await wiki.http(`/graphql?query=${query}`)).status).toBe(405);
  expect(await wiki.note("A.md")).not.toBeNull();
});

it("answers a query in a GET, also at /t/NAME/graphql", async () => {
  const path = `/t/${wiki.name}/graphql?query=${encodeURIComponent('{ note(path: "A.md") { title } }')}`;
  const reply = await send(server.port, path, { headers: { authorization: `Bearer ${wiki.token}` } });
  expect(reply.text).toBe('{"data":{"note":{"title":"A"}}}');
});
