import { rm } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type Carrel, cli, createWiki, listNotes, serve } from "../harness/carrel.ts";
import { makeCorpus, type Note } from "../harness/corpus.ts";
import { noteCount, type Options, type Suite } from "../harness/options.ts";
import { figure, printTable, progress, spread, verdict } from "../harness/report.ts";
import { scratch } from "../harness/resources.ts";
import { timed } from "../harness/samples.ts";
import { ask, READ, SAVE } from "../harness/side.ts";

const AUTHORS = 8;

const textOf = ({ text }: Note, version: number): string => `${text}\nSaved as version ${version}.\n`;

/** Saves one note until the server is killed. Returns when each version was acknowledged. */
async function keepSaving(
  carrel: Carrel,
  note: Note,
  from: number,
  killed: AbortSignal,
): Promise<Map<number, number>> {
  const acknowledged = new Map<number, number>();
  try {
    for (let version = from + 1; ; version++) {
      await ask(carrel, SAVE, { path: note.path, content: textOf(note, version) });
      acknowledged.set(version, performance.now());
    }
  } catch (error) {
    if (!killed.aborted) throw error;
    return acknowledged;
  }
}

async function versionsIn(carrel: Carrel): Promise<Map<string, number>> {
  return new Map((await listNotes(carrel)).map(({ path, version }) => [path, version]));
}

async function run(options: Options): Promise<void> {
  progress("importing");
  const { folder, notes } = await makeCorpus(options.vault, noteCount(10_000, options));
  const wiki = await createWiki(folder);
  const flags = ["--replica", `file://${scratch()}`];
  const edited = notes.slice(0, AUTHORS);
  const [rates, lost, back]: [number[], number[], number[]] = [[], [], []];

  let carrel = await serve(wiki, ...flags);
  for (let round = 1; round <= options.rounds; round++) {
    progress(`kill, round ${round} of ${options.rounds}`);
    // Fails unless the replica restores to the same rows.
    await cli(wiki, "drill");
    const before = await versionsIn(carrel);
    const killed = new AbortController();
    const began = performance.now();
    const authors = Promise.all(
      edited.map((note) => keepSaving(carrel, note, before.get(note.path) ?? 0, killed.signal)),
    );
    // The kill falls anywhere between two uploads.
    await Promise.race([authors, sleep((options.seconds + Math.random()) * 1000)]);
    killed.abort();
    const killedAt = performance.now();
    await carrel.child.stop("SIGKILL");
    const acknowledged = await authors;
    await rm(wiki.data, { recursive: true, maxRetries: 5 });

    const { ms, value: restored } = await timed(async () => {
      const started = await serve(wiki, ...flags);
      await ask(started, READ, { path: edited[0]?.path });
      return started;
    });
    carrel = restored;
    const after = await versionsIn(carrel);
    if (after.size !== notes.length) throw new Error(`${after.size} of ${notes.length} notes came back.`);
    let firstLost = killedAt;
    for (const [author, note] of edited.entries()) {
      const version = after.get(note.path) ?? 0;
      const read = await ask<{ note: { content: string } }>(carrel, READ, { path: note.path });
      if (read.note.content !== textOf(note, version)) throw new Error(`${note.path} came back wrong.`);
      firstLost = Math.min(firstLost, acknowledged[author]?.get(version + 1) ?? killedAt);
    }
    rates.push(acknowledged.reduce((total, { size }) => total + size, 0) / ((killedAt - began) / 1000));
    lost.push((killedAt - firstLost) / 1000);
    back.push(ms / 1000);
  }
  await cli(wiki, "drill");

  printTable(
    `One tenant of ${figure(notes.length)} notes with a file replica. Under the saves of ${AUTHORS} clients the ` +
      "server is killed, its data folder is deleted, and it is started again. The target is for the worst round.",
    ["Measure", "Carrel", "Target", "Met"],
    [
      ["Saves/s before the kill", spread(rates)],
      ["Seconds of acknowledged saves lost", spread(lost), ...verdict(Math.max(...lost), "under", 2)],
      ["Spawn to first answer, restore included, s", spread(back)],
    ],
  );
}

export const recovery: Suite = { name: "recovery", needs: ["vault", "litestream"], run };
