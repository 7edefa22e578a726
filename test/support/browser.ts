import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { programAt } from "./programs.ts";
import type { Server } from "./server.ts";

/** For `describe.skipIf(!CHROMIUM)`. */
export const CHROMIUM = programAt("chromium", "chromium-browser", "google-chrome");

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

interface Visiting extends BrowserContextOptions {
  /** Who is signed in: a member from `join`. */
  as?: { cookie: string };
  /** Console errors that the test brings about on purpose. */
  expectedErrors?: RegExp;
}

/** A page in a browser of its own, for this test only, which fails if the console shows an error. */
export async function visit(
  server: Pick<Server, "port">,
  wiki: { name: string },
  path: string,
  { as, expectedErrors, ...options }: Visiting = {},
) {
  launched ??= chromium.launch({ executablePath: CHROMIUM });
  const baseURL = `http://${wiki.name}.localhost:${server.port}`;
  const context = await (await launched).newContext({ baseURL, ...options });
  context.setDefaultTimeout(60_000);
  const pairs = as?.cookie.split("; ").map((pair) => pair.split("=")) ?? [];
  await context.addCookies(pairs.map(([name, value]) => ({ name, value, url: baseURL })));

  const errors: string[] = [];
  context.on("weberror", (error) => errors.push(error.error().stack || String(error.error())));
  context.on("console", (message) => {
    if (message.type() === "error") errors.push(`${message.text()} (${message.location().url})`);
  });
  onTestFinished(async () => {
    const unexpected = errors.filter((error) => !expectedErrors?.test(error));
    await context.close();
    expect(unexpected, "errors in the browser's console").toEqual([]);
  });

  const page = await context.newPage();
  await page.goto(path);
  return page;
}

/** Fails if axe-core finds anything serious on the page as it is now. */
export async function expectAccessible(page: Page) {
  // The text of a page can be there before its styles are.
  await page.waitForLoadState();
  await page.evaluate(AXE);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
  expect(serious, `accessibility of ${page.url()}`).toEqual([]);
}
