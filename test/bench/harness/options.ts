import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Argument, Command } from "commander";
import { wholeNumber } from "../../../src/cli/options.ts";

export interface Options {
  seconds: number;
  rounds: number;
  shrink: number;
  minutes: number;
  vault: string;
  reference: string;
  peers?: string;
}

export interface Suite {
  name: string;
  needs: ("wrk" | "litestream" | "vault" | "reference")[];
  /** It runs only when it is named. */
  onRequest?: true;
  run(options: Options): Promise<void>;
}

export function noteCount(full: number, { shrink }: Options): number {
  return Math.round(full / shrink);
}

function checkNeeds({ name, needs }: Suite, options: Options): void {
  for (const need of needs) {
    if (need === "wrk") {
      if (spawnSync("wrk", ["--version"]).error)
        throw new Error(`The ${name} suite needs wrk on the PATH. On Debian: apt-get install wrk`);
    } else if (need === "litestream") {
      if (spawnSync("litestream", ["version"]).error)
        throw new Error(`The ${name} suite needs Litestream on the PATH.`);
    } else if (!existsSync(options[need])) {
      throw new Error(`The ${name} suite needs ${options[need]}, which is missing. Set it with --${need}.`);
    }
  }
}

/** Reads the command line, and refuses at once if a chosen suite lacks something. */
export function readOptions(suites: Suite[]): { chosen: Suite[]; options: Options } {
  const command = new Command("npm run bench --")
    .description("Measures the built server. A missed target is reported; a wrong response fails the run.")
    .addArgument(
      new Argument("[suites...]", "all but soak, if none is named").choices(suites.map(({ name }) => name)),
    )
    .option("--seconds <count>", "the length of each timed run", wholeNumber(1, 600), 5)
    .option("--rounds <count>", "runs for each median", wholeNumber(1, 100), 3)
    .option("--minutes <count>", "the length of the soak", wholeNumber(1, 1440), 20)
    .option("--shrink <divisor>", "divide the note counts, to try the harness", wholeNumber(1, 100), 1)
    .option("--vault <dir>", "a folder of Markdown notes", "../shared/vaults/obsidian-help-en")
    .option("--reference <file>", "the floor and stock server", "../shared/bench/reference-server.mjs")
    .option("--peers <dir>", "also measure the peers that test/bench/peers/install.sh put here", (dir) =>
      resolve(dir),
    )
    .parse();
  const given = command.opts<Options>();
  const options = { ...given, vault: resolve(given.vault), reference: resolve(given.reference) };
  const chosen = suites.filter(({ name, onRequest }) =>
    command.args.length === 0 ? !onRequest : command.args.includes(name),
  );
  for (const suite of chosen) checkNeeds(suite, options);
  return { chosen, options };
}
