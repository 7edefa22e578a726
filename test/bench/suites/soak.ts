import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { operate, publicWiki } from "../harness/carrel.ts";
import { searchWords } from "../harness/corpus.ts";
import { noteCount, type Options, type Suite } from "../harness/options.ts";
import { figure, printTable, progress, verdict } from "../harness/report.ts";
import { median } from "../harness/samples.ts";
import { descriptors, megabytes } from "../harness/usage.ts";
import { everNewPages, reads, saves, searches } from "../load/workloads.ts";

const SLICES = 5;
const MEASURES = { rss: "RSS, MB", descriptors: "Descriptors", wal: "WAL, MB" };
/** Of the last part's median over the second's. The caches fill during the first. */
const FLAT = 1.1;

/** Saves go to half of the notes and reads to the others, so that every answer is known. */
async function run(options: Options): Promise<void> {
  const { carrel, corpus, wiki } = await publicWiki(options.vault, noteCount(2000, options));
  const file = await operate(wiki, async (operator) => (await operator.listTenants())[0]?.file);
  const half = (side: number) => corpus.notes.filter((_, n) => n % 2 === side);
  const writing = await saves(carrel, half(0));
  const looking = [
    await reads(carrel, half(1)),
    await searches(carrel, Object.values(searchWords(corpus)).flat(), "changing"),
    await everNewPages(carrel),
  ];

  const rows: string[][] = [];
  const medians: number[][] = [];
  for (let slice = 1; slice <= SLICES; slice++) {
    progress(`soak, part ${slice} of ${SLICES}`);
    const samples: Record<"rss" | "descriptors" | "wal", number>[] = [];
    let requests = 0;
    const end = Date.now() + (options.minutes * 60_000) / SLICES;
    for (let turn = 0; Date.now() < end; turn++) {
      const loads = [writing, looking[turn % looking.length] ?? writing];
      const running = Promise.all(loads.map((load) => load(options.seconds)));
      await Promise.race([running, sleep(options.seconds * 500)]);
      samples.push({
        rss: megabytes(carrel.child, "VmRSS"),
        descriptors: descriptors(carrel.child),
        wal: statSync(`${file}-wal`).size / 1e6,
      });
      for (const { right } of await running) requests += right;
    }
    const columns = Object.keys(MEASURES).map((name) => samples.map((sample) => sample[name]));
    medians.push(columns.map(median));
    const cells = columns.map((values) => `${figure(median(values))} / ${figure(Math.max(...values))}`);
    rows.push([figure((options.minutes * slice) / SLICES), figure(requests), ...cells]);
  }
  printTable(
    "Saves on 32 connections, beside reads, searches and pages on 32 more. Median / highest in each part.",
    ["Until minute", "Requests", ...Object.values(MEASURES)],
    rows,
  );
  printTable(
    "The last part's median against the second's.",
    ["Measure", "Growth", "Target", "Met"],
    Object.values(MEASURES).map((name, n) => {
      const growth = medians[SLICES - 1][n] / medians[1][n];
      return [name, `${figure(growth)}x`, ...verdict(growth, "at most", FLAT, "x")];
    }),
  );
}

export const soak: Suite = { name: "soak", needs: ["wrk", "vault"], onRequest: true, run };
