import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Author, WORDS } from "./author.ts";
import { succeed, type Target } from "./client.ts";

const SETTLE_MS = 240_000;

/** Every node of a connection. `field` takes `$after`. */
async function everyNode(target: Target, field: string, selection: string) {
  const nodes = [];
  for (let after = null, more = true; more; ) {
    const { list } = await succeed(
      target,
      `query ($after: String) { list: ${field} { nodes { ${selection} } pageInfo { hasNextPage endCursor } } }`,
      { after },
    );
    nodes.push(...list.nodes);
    ({ endCursor: after, hasNextPage: more } = list.pageInfo);
  }
  return nodes;
}

function differences(what: string, expected: Map<string, unknown>, found: Map<string, unknown>): string[] {
  return [...new Set([...expected.keys(), ...found.keys()])]
    .filter((key) => !isDeepStrictEqual(expected.get(key), found.get(key)))
    .map(
      (key) => `${what} ${key}: ${JSON.stringify(found.get(key))}, not ${JSON.stringify(expected.get(key))}`,
    );
}

/** The tenant holds exactly these notes. A write that was lost, doubled or half applied shows in a version. */
export async function checkNotes(target: Target, expected: Map<string, unknown>): Promise<string[]> {
  const notes = await everyNode(target, "notes(first: 500, after: $after)", "path content version");
  return differences("note", expected, new Map(notes.map(({ path, ...note }) => [path, note])));
}

export function recordOf(authors: Author[]): Map<string, unknown> {
  return new Map(authors.flatMap(({ notes }) => [...notes]));
}

/** Waits for the queue to empty. Every committed job must have run, and none from a change that rolled back. */
export async function checkJobs(target: Target, authors: Author[], heard: Set<string>): Promise<string[]> {
  for (const end = Date.now() + SETTLE_MS; Date.now() < end; await sleep(250)) {
    const { queue } = await succeed(target, "{ queue { queued running } }");
    if (queue.queued + queue.running === 0) break;
  }
  const jobs = await everyNode(target, "jobs(first: 1000, after: $after)", "id kind state attempts error");
  const byId = new Map(jobs.map((job) => [job.id, job]));
  const events = new Set(authors.flatMap((author) => [...author.events]));
  return [
    ...authors
      .flatMap((author) => author.jobs.filter((id) => byId.get(id)?.state !== "DONE"))
      .map((id) => `job ${id} is not done: ${JSON.stringify(byId.get(id) ?? null)}`),
    ...[...events].filter((event) => !heard.has(event)).map((event) => `event ${event} was not delivered`),
    ...[...heard].filter((event) => !events.has(event)).map((event) => `event ${event} had no change`),
  ];
}

async function derivedIn(target: Target): Promise<Map<string, unknown>> {
  const selection = "path title tags links { note { path } } backlinks(first: 1) { totalCount }";
  const notes = await everyNode(target, "notes(first: 100, after: $after)", selection);
  const derived = new Map<string, unknown>(notes.map(({ path, ...note }) => [path, note]));
  for (const word of [...WORDS, "draft", "doomed"]) {
    const hits = await everyNode(
      target,
      `search(query: "${word}", first: 500, after: $after)`,
      "note { path }",
    );
    for (const { note } of hits) derived.set(`${note.path} found by ${word}`, true);
  }
  return derived;
}

/** Links, tags and search results equal those of a tenant that was made from the notes alone. */
export async function checkDerived(target: Target, rebuilt: Target): Promise<string[]> {
  return differences("index of", await derivedIn(rebuilt), await derivedIn(target));
}
