import { setTimeout as sleep } from "node:timers/promises";
import { createWiki, neighbourOf, operate, serve, type Wiki } from "../harness/carrel.ts";
import { type Corpus, makeCorpus, type Note, pick } from "../harness/corpus.ts";
import { noteCount, type Options, type Suite } from "../harness/options.ts";
import { figure, printTable, progress, spread, verdict } from "../harness/report.ts";
import { median, rotated, timed, withClients } from "../harness/samples.ts";
import { checkRead } from "../harness/side.ts";
import { cpuSeconds, megabytes } from "../harness/usage.ts";
import { interleave, rates } from "../load/interleave.ts";
import { reading, reads } from "../load/workloads.ts";
import { examinedLoad } from "../load/wrk.ts";

const NOTES_EACH = 5;

/** Each request goes to a random one of `count` tenants, with that tenant's own token. */
async function spreadReads(wiki: Wiki, { notes }: Corpus, count: number, options: Options): Promise<void> {
  progress(`filling ${figure(count)} tenants`);
  const filling = await serve(wiki);
  const targets: ReturnType<typeof reading>[] = [];
  await withClients(4, [...Array(count).keys()], async (n) => {
    const own = Array.from(
      { length: NOTES_EACH },
      (_, i) => notes[(n * NOTES_EACH + i) % notes.length] as Note,
    );
    const tenant = await neighbourOf(filling, wiki, `busy-${n}`, own);
    targets.push(...own.map((note) => reading(tenant, note)));
  });
  await filling.child.stop();

  const carrel = await serve(wiki);
  const loads = [await reads(carrel, notes), await examinedLoad(carrel, targets)];
  const [one = [], many = []] = (await interleave("reads", loads, options)).map(rates);
  const [ratio, peak] = [median(many) / median(one), megabytes(carrel.child, "VmHWM")];
  await carrel.child.stop();
  printTable(
    `Reads spread over ${figure(count)} tenants of ${NOTES_EACH} notes, against one of ${figure(notes.length)}.`,
    ["Measure", "Carrel", "Target", "Met"],
    [
      ["One tenant, reads a second", spread(one)],
      [`${figure(count)} tenants, reads a second`, spread(many)],
      ["Ratio", `${figure(ratio)}x`, ...verdict(ratio, "at least", 0.7, "x")],
      ["Peak RSS, MB", figure(peak), ...verdict(peak, "at most", 500)],
    ],
  );
}

async function idling(wiki: Wiki, note: Note, seconds: number) {
  const { ms, value: carrel } = await timed(async () => {
    const started = await serve(wiki);
    await checkRead(started, note);
    return started;
  });
  await sleep(2000);
  const cpuOverNext = async (): Promise<number> => {
    const before = cpuSeconds(carrel.child);
    await sleep(seconds * 1000);
    return ((cpuSeconds(carrel.child) - before) / seconds) * 100;
  };
  const cpu = await cpuOverNext();
  const rss = megabytes(carrel.child, "VmRSS");
  const laterCpu = await cpuOverNext();
  await carrel.child.stop();
  return { ms, rss, cpu, laterCpu };
}

async function idleTenants(crowded: Wiki, corpus: Corpus, count: number, options: Options): Promise<void> {
  progress(`creating ${figure(count)} tenants`);
  await operate(crowded, async (operator) => {
    for (let n = (await operator.listTenants()).length; n < count; n++)
      await operator.createTenant(`idle-${n}`);
  });
  const sides = [await createWiki(corpus.folder), crowded].map((wiki) => ({
    wiki,
    rounds: [] as Awaited<ReturnType<typeof idling>>[],
  }));
  for (let round = 0; round < options.rounds; round++)
    for (const { wiki, rounds } of rotated(sides, round))
      rounds.push(await idling(wiki, pick(corpus.notes), 3 * options.seconds));

  const both = (measure: "ms" | "rss" | "cpu" | "laterCpu"): [number[], number[]] =>
    sides.map(({ rounds }) => rounds.map((round) => round[measure])) as [number[], number[]];
  const compared = (name: string, [one, many]: [number[], number[]]): string[] => {
    const ratio = median(many) / median(one);
    return [name, spread(one), spread(many), `${figure(ratio)}x`, ...verdict(ratio, "at most", 1.2, "x")];
  };
  const busy = (from: number, [one, many]: [number[], number[]]): string[] => {
    const name = `CPU in seconds ${from}–${from + 3 * options.seconds}, % of a core`;
    return [name, spread(one), spread(many), "", ...verdict(median(many), "under", 1)];
  };
  printTable(
    "Idle tenants, with their built-in schedules.",
    ["Measure", "One tenant", `${figure(count)} tenants`, "Ratio", "Target", "Met"],
    [
      compared("Spawn to first answer, ms", both("ms")),
      compared("RSS, MB", both("rss")),
      busy(2, both("cpu")),
      busy(2 + 3 * options.seconds, both("laterCpu")),
    ],
  );
}

async function run(options: Options): Promise<void> {
  const corpus = await makeCorpus(options.vault, noteCount(2000, options));
  const wiki = await createWiki(corpus.folder);
  await spreadReads(wiki, corpus, noteCount(1000, options), options);
  await idleTenants(wiki, corpus, noteCount(10_000, options), options);
}

export const tenants: Suite = { name: "tenants", needs: ["wrk", "vault"], run };
