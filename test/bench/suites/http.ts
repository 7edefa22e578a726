import { cli, createWiki, publishAll, serve } from "../harness/carrel.ts";
import { makeCorpus, searchWords } from "../harness/corpus.ts";
import { noteCount, type Options, type Suite } from "../harness/options.ts";
import { serveReference } from "../harness/reference.ts";
import { figure, printTable, progress, spread, verdict } from "../harness/report.ts";
import { median, timed } from "../harness/samples.ts";
import { interleave, rates } from "../load/interleave.ts";
import { fixedPage, pages, reads, saves, searches } from "../load/workloads.ts";
import { CONNECTIONS, type Load } from "../load/wrk.ts";
import { serveDirectus } from "../peers/directus.ts";
import { serveDokuWiki } from "../peers/dokuwiki.ts";
import { serveTiddlyWiki } from "../peers/tiddlywiki.ts";

/** Another server's load, if it runs, and the multiple of its rate that Carrel aims for. */
type Rival = [name: string, load: Load | undefined, target?: number];

function against(own: number[], name: string, other: number[], target?: number): string[] {
  const ratio = median(own) / median(other);
  return [
    name,
    spread(other),
    `${figure(ratio)}x`,
    ...(target ? verdict(ratio, "at least", target, "x") : []),
  ];
}

async function run(options: Options): Promise<void> {
  progress("loading the servers");
  const { peers } = options;
  const corpus = await makeCorpus(options.vault, noteCount(2000, options));
  const { notes } = corpus;
  const wiki = await createWiki();
  const carrel = await serve(wiki);
  const imported = await timed(() => cli(wiki, "import", corpus.folder));
  const floor = await serveReference(options.reference, "floor", corpus.folder, carrel.token);
  const stock = await serveReference(options.reference, "stock", corpus.folder, carrel.token);
  const tiddlyWiki = peers ? await serveTiddlyWiki(peers, notes) : undefined;
  const directus = peers ? await serveDirectus(peers, notes) : undefined;
  const dokuWiki = peers ? await serveDokuWiki(notes) : undefined;
  const rows: string[][] = [];

  async function compare(work: string, load: Load, ...all: Rival[]): Promise<void> {
    const rivals = all.filter(([, rival]) => rival);
    const [tallies = [], ...others] = await interleave(
      work,
      [load, ...rivals.map(([, rival]) => rival as Load)],
      options,
    );
    const own = rates(tallies);
    const lines = rivals.map(([name, , target], n) => against(own, name, rates(others[n] ?? []), target));
    const [first = [], ...rest] = lines;
    rows.push([work, spread(own), figure(median(tallies.map(({ p99Ms }) => p99Ms))), ...first]);
    rows.push(...rest.map((line) => ["", "", "", ...line]));
  }

  try {
    await compare(
      "Authenticated read",
      await reads(carrel, notes),
      ["floor", await reads(floor, notes), 0.8],
      ["stock", await reads(stock, notes), 4],
      ["TiddlyWiki", await tiddlyWiki?.reads(), 1],
      ["Directus", await directus?.reads(), 30],
    );
    for (const [kind, words] of Object.entries(searchWords(corpus))) {
      await compare(
        `Search, ${kind} word`,
        await searches(carrel, words),
        ["TiddlyWiki", await tiddlyWiki?.searches(words), 6],
        ["Directus", await directus?.searches(words), 6],
      );
    }
    const dokuPages = await dokuWiki?.pages();
    await compare("Signed-in page", await pages(carrel, "signed in"), ["DokuWiki, cached", dokuPages, 2]);
    await publishAll(carrel, wiki);
    await compare(
      "Cached page",
      await pages(carrel, "anonymous"),
      ["floor", await fixedPage(floor), 0.7],
      ["DokuWiki", dokuPages, 25],
    );
    await cli(wiki, "limits", "set", "page-cache", "off");
    await compare("Page not in the cache", await pages(carrel, "anonymous"), [
      "DokuWiki, cached",
      dokuPages,
      2,
    ]);
  } finally {
    await dokuWiki?.stop();
  }

  // Last, so that all else sees the notes as imported.
  await compare(
    "Durable save",
    await saves(carrel, notes),
    ["floor", await saves(floor, notes)],
    ["stock", await saves(stock, notes), 2],
    ["TiddlyWiki", await tiddlyWiki?.saves(), 3],
    ["Directus", await directus?.saves(), 10],
  );

  const perSecond = (ms: number): number[] => [(notes.length / ms) * 1000];
  const importing = perSecond(imported.ms);
  if (directus)
    rows.push([
      "Import, notes",
      spread(importing),
      "",
      ...against(importing, "Directus", perSecond(directus.importMs), 3),
    ]);
  printTable(
    `Requests a second, at ${figure(notes.length)} notes and ${CONNECTIONS} connections.`,
    ["Work", "Carrel", "p99, ms", "Against", "Its rate", "Ratio", "Target", "Met"],
    rows,
  );
}

export const http: Suite = { name: "http", needs: ["wrk", "vault", "reference"], run };
