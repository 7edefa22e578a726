import { expect, test } from "vitest";
import { OPERATOR } from "../../src/access/actor.ts";
import { insertMember } from "../../src/people/users.ts";
import { checkNewPassword } from "../../src/sign-in/accounts.ts";
import { logFailure } from "../../src/sign-in/failures.ts";
import { startSession } from "../../src/sign-in/sessions.ts";
import { stopClock } from "../support/clock.ts";
import { join, signIn } from "../support/members.ts";
import { startServer } from "../support/server.ts";
import { openTestTenant } from "../support/tenant.ts";

const server = await startServer({ args: ["--trusted-proxies", "127.0.0.1", "--deadline", "120"] });
const browser = { address: "192.0.2.1", agent: "", origin: "http://localhost", device: null };

test.each(["a", "😀"])("a password has 15 to 256 characters such as %s", (character) => {
  const check = (length: number) => () => checkNewPassword(`!${character.repeat(length - 1)}`, "ada");
  for (const length of [15, 256]) expect(check(length)).not.toThrow();
  for (const length of [14, 257]) expect(check(length)).toThrow("15 to 256 characters");
});

test.each([
  ["at any login from one address", 30, (n) => [`guest${n}`, {}]],
  ["at one login from all addresses", 25, (n) => ["ada", { "x-forwarded-for": `203.0.113.${n}` }]],
  ["from a member's own browser", 10, (_, cookie) => ["ada", { cookie }]],
])("of wrong guesses %s, %i are checked and the next is refused", async (_, most, guess) => {
  const wiki = await server.wiki();
  const [device] = /carrel-device=[^;]+/.exec((await join(server, wiki, "ada")).cookie);
  // All at once, so that no try is regained meanwhile.
  const guesses = Array.from({ length: most + 1 }, async (_, n) => {
    const [login, headers] = guess(n, device);
    return (await signIn(wiki.anonymous, login, { password: "a guess", headers })).code;
  });
  expect((await Promise.all(guesses)).sort()).toEqual([
    "RATE_LIMITED",
    ...Array(most).fill("UNAUTHENTICATED"),
  ]);
});

test("a member keeps their 100 latest sessions", async () => {
  const tenant = openTestTenant();
  const member = tenant.write((tx) => insertMember(tx, { login: "ada", name: "Ada", role: "editor" }));
  const held = () => tenant.db.prepare("SELECT count(*), min(id) FROM sessions").raw().get();
  const start = () =>
    startSession({ tenant, actor: OPERATOR, browser, cookies: {} }, "password", () => member);
  for (let n = 0; n < 100; n++) await start();
  expect(held()).toEqual([100, 1]);
  await start();
  expect(held()).toEqual([100, 2]);
});

test("60 failed sign-ins are audited at once, and then one every five minutes, which counts the rest", async () => {
  const pass = stopClock();
  const tenant = openTestTenant();
  const unlogged = tenant.db.prepare("SELECT details ->> 'unlogged' FROM audit ORDER BY id").pluck();
  async function failAfter(ms: number) {
    pass(ms);
    await logFailure({ tenant, actor: OPERATOR, browser, cookies: {} }, undefined, "password");
    return unlogged.all().length;
  }
  for (let n = 1; n <= 60; n++) expect(await failAfter(0)).toBe(n);
  const entries = [];
  for (const ms of [0, 299_999, 1, 0, 300_000]) entries.push(await failAfter(ms));
  expect(entries).toEqual([60, 60, 61, 61, 62]);
  expect(unlogged.all().slice(59)).toEqual([null, 2, 1]);
});
