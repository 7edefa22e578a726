import { startStandIn } from "../../telegram/stand-in.ts";
import { noteCount, type Options, type Suite } from "../harness/options.ts";
import { figure, printTable, progress } from "../harness/report.ts";
import { rotated } from "../harness/samples.ts";
import { Client, once, type Scenario } from "../operations/client.ts";
import { commands, restoring } from "../operations/commands.ts";
import { checkCoverage, LEFT_OUT } from "../operations/coverage.ts";
import { addExtremes, extremes } from "../operations/extremes.ts";
import { files } from "../operations/files.ts";
import { notes } from "../operations/notes.ts";
import { pages } from "../operations/pages.ts";
import { people } from "../operations/people.ts";
import { idle, NOTES_PER_EXTRA, type Place, preparePlace } from "../operations/place.ts";
import { upkeep } from "../operations/upkeep.ts";

const NOTABLE_GROWTH = 1.5;

interface Row {
  name: string;
  small: number;
  large: number;
  growth: number;
}

/** Enough runs for the code to be compiled, unless they take long. */
function wantsMore(runs: number, ms: number): boolean {
  return runs < 5 ? ms < 8000 : runs < 60 && ms < 2500;
}

/** The wikis take turns, so that a drift in the machine's speed falls on both. */
async function measure(places: Place[], scenarios: Record<string, Scenario>): Promise<Row[]> {
  for (const [name, scenario] of Object.entries(scenarios)) {
    progress(name);
    const began = Date.now();
    let turn = 0;
    do {
      for (const place of rotated(places, turn)) {
        await scenario(new Client(place), turn);
        await idle(place);
      }
    } while (!scenario.once && wantsMore(++turn, Date.now() - began));
  }
  const [smaller, larger] = places.map(({ timings }) => timings.take());
  return [...smaller].map(([name, small]) => {
    const large = larger.get(name);
    return { name, small, large, growth: large / small };
  });
}

/** Rows that are quick and hardly grow are only summed up. */
function print(caption: string, sizes: string[], rows: Row[], notableMs = 0): void {
  const shown = rows.filter(({ large, growth }) => large > notableMs || growth > NOTABLE_GROWTH);
  printTable(
    caption,
    ["Work", ...sizes, "Growth"],
    shown.map(({ name, small, large, growth }) => [name, figure(small), figure(large), `${figure(growth)}x`]),
  );
  const others = rows.filter((row) => !shown.includes(row));
  if (others.length === 0) return;
  const ms = others.map(({ large }) => large);
  console.log(
    `\nThe other ${others.length} take ${figure(Math.min(...ms))} to ${figure(Math.max(...ms))} ms at ${sizes[1]}, ` +
      `and grow at most ${figure(Math.max(...others.map(({ growth }) => growth)))}x.`,
  );
}

async function run(options: Options): Promise<void> {
  const counts = [noteCount(5000, options), noteCount(50_000, options)];
  const telegram = await startStandIn();
  const flags = ["--webhook-allow", "127.0.0.1/32", "--telegram-api", telegram.url];
  const places: Place[] = [];
  for (const count of counts) places.push(await preparePlace(options.vault, count, flags));
  const sizes = counts.map((count) => `${figure(count)} notes`);

  const requests = { ...notes, ...pages, ...files, ...(await people(places)), ...(await upkeep(telegram)) };
  const emptying = once((c) => c.field("emptyTrash"));
  print(
    `Milliseconds for one client. For every ${NOTES_PER_EXTRA} notes a wiki also has a tagged note with a ` +
      "comment and an attachment, and a deleted note and attachment.",
    sizes,
    await measure(places, { ...requests, emptying }),
    5,
  );
  const commandRows = await measure(places, commands);
  progress("adding the extreme notes");
  for (const place of places) await addExtremes(place);
  const extremeRows = await measure(places, extremes);
  commandRows.push(...(await measure(places, { restoring })));
  await checkCoverage(new Client(places[0]));

  print("Milliseconds for a command, from its spawn to its exit.", sizes, commandRows, 300);
  const reasons = Object.entries(LEFT_OUT).map(([name, reason]) => `\`${name}\` (${reason})`);
  console.log(`\nNot timed here: ${reasons.join(" and ")}.`);
  const most = (counts[1] ?? 0) / 10;
  const caption = `Milliseconds with a note of ${figure(most * 0.4)} KB, one with ${figure(most)} backlinks, and one with ${figure(most)} revisions.`;
  print(caption, ["A tenth of that", "Full size"], extremeRows);
}

export const operations: Suite = { name: "operations", needs: ["vault", "litestream"], run };
