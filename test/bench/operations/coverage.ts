import { loadSchema } from "../../../src/graphql/sdl.ts";
import { fileRoutes } from "../../../src/http/file-routes.ts";
import { signInRoutes } from "../../../src/http/sign-in-routes.ts";
import { PAGE_PATHS } from "../../../src/web/page-paths.ts";
import type { Client } from "./client.ts";

/** What the suite does not time, and why. */
export const LEFT_OUT = {
  "carrel serve": "the `start` suite times it",
  "carrel sync": "the `sync` suite times it",
};

async function commandsBelow(c: Client, words: string): Promise<string[]> {
  const help = await c.command(words, ["--help"], "Usage:");
  const names = /^Commands:\n(.*?)(?:\n\n|$(?!\n.))/ms.exec(help)?.[1]?.match(/(?<=^ {2})(?!help )\w\S*/gm);
  if (!names) return [`carrel ${words}`];
  return (await Promise.all(names.map((name) => commandsBelow(c, `${words} ${name}`.trim())))).flat();
}

/** Every root field, route, MCP tool and command, as `Client` names them. */
async function membersOf(c: Client): Promise<string[]> {
  const schema = loadSchema();
  const { tools } = JSON.parse(/\{.*\}/.exec(await c.mcp("tools/list", {}))?.[0] ?? "").result;
  const routes = [...fileRoutes.routes, ...signInRoutes.routes].filter(({ path }) => !path.startsWith("/t/"));
  return [
    ...Object.keys({ ...schema.getQueryType()?.getFields(), ...schema.getMutationType()?.getFields() }),
    ...PAGE_PATHS.map((path) => `GET ${path}`),
    ...routes.map(({ method, path }) => `${method} ${path}`),
    ...tools.map(({ name }) => `MCP ${name}`),
    ...(await commandsBelow(c, "")),
  ];
}

/** Throws unless the client's wiki has had all of them timed. */
export async function checkCoverage(c: Client): Promise<void> {
  const done = new Set([...c.place.timings.members, ...Object.keys(LEFT_OUT)]);
  // A page's pattern also matches its section's bare name.
  const missing = (await membersOf(c.untimed)).filter(
    (member) => !done.has(member) && !done.has(member.replace(/\/\*$/, "")),
  );
  if (missing.length > 0)
    throw new Error(`No scenario in test/bench/operations times ${missing.join(", ")}.`);
}
