import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Carrel, createWiki, publishAll, serve, type Wiki } from "../harness/carrel.ts";
import { type Corpus, makeCorpus, searchWords } from "../harness/corpus.ts";
import { figure, progress } from "../harness/report.ts";
import { withClients } from "../harness/samples.ts";
import { ask } from "../harness/side.ts";
import { Client } from "./client.ts";
import { Timings } from "./timings.ts";

/** One of the wikis that are compared. */
export interface Place {
  /** With an admin's token. */
  side: Carrel;
  tenant: string;
  wiki: Wiki;
  corpus: Corpus;
  /** Search words, which are the same in wikis of any size. */
  words: { common: string[]; rare: string[] };
  timings: Timings;
}

/** A wiki has one each of the extras for this many notes. */
export const NOTES_PER_EXTRA = 50;

/** It has a tag, a task, a comment, a picture, a broken link and a backlink. */
export const EXTRA = "extras/Extra 1.md";
export const PICTURE = "extras/Picture 1.png";

/** The same item in both wikis, and another at each turn. */
export function inTurn<T>(items: T[], turn: number): T {
  return items[(turn * 7) % items.length] as T;
}

/** A note of the second copy of the vault. */
export function notePath({ place }: Client, turn: number): string {
  return inTurn(
    place.corpus.notes.slice(0, 1000).filter(({ copy }) => copy === 1),
    turn,
  ).path;
}

export async function writeFiles(folder: string, files: [name: string, content: string][]): Promise<void> {
  await mkdir(folder, { recursive: true });
  await withClients(8, files, ([name, content]) => writeFile(join(folder, name), content));
}

/** Waits for the jobs that are due, whose work would otherwise fall on later calls. */
export async function idle({ side }: Place): Promise<void> {
  for (; ; await sleep(5)) {
    const { queue, jobs } = await ask(side, "{ queue { running } jobs(state: QUEUED) { nodes { dueAt } } }");
    if (queue.running === 0 && jobs.nodes.every(({ dueAt }) => Date.parse(dueAt) > Date.now())) return;
  }
}

/** A served, public wiki with attachments, trash and comments in proportion to its notes. */
export async function preparePlace(vault: string, count: number, flags: string[]): Promise<Place> {
  progress(`importing ${figure(count)} notes`);
  const corpus = await makeCorpus(vault, count);
  const numbers = [...Array(Math.ceil(count / NOTES_PER_EXTRA)).keys()];
  await writeFiles(
    join(corpus.folder, "extras"),
    numbers.flatMap((n): [string, string][] => [
      [`Extra ${n}.md`, `- [ ] #extra #extra/${n} ![[Picture ${n}.png]] [[Extra ${n + 1}]] [[Nowhere ${n}]]`],
      [`Gone ${n}.md`, `Note ${n} is in the trash.`],
      [`Picture ${n}.png`, `picture ${n} `.repeat(1000)],
      [`Gone ${n}.png`, `deleted ${n} `.repeat(1000)],
    ]),
  );
  const wiki = await createWiki(corpus.folder);
  const carrel = await serve(wiki, ...flags);
  await publishAll(carrel, wiki);
  const side = { ...carrel, token: wiki.admin };
  const tenant = side.host.replace(/\..*/, "");
  const place = { side, tenant, wiki, corpus, words: searchWords(corpus), timings: new Timings() };
  const admin = new Client(place).untimed;
  await withClients(16, numbers, async (n) => {
    await admin.field("deleteNote", { path: `extras/Gone ${n}.md` });
    await admin.field("deleteAttachment", { path: `extras/Gone ${n}.png` });
    await admin.field("addComment", { path: `extras/Extra ${n}.md`, body: "A remark." }, "id");
  });
  return place;
}
