// `npm run chaos` starts this in a mount namespace of its own, so that it can have a small disk to fill.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import Database from "better-sqlite3";
import { Command } from "commander";
import { wholeNumber } from "../../src/cli/options.ts";
import { figure, printTable, progress } from "../bench/harness/report.ts";
import { scratch } from "../bench/harness/resources.ts";
import { sum } from "../bench/harness/samples.ts";
import { freePort } from "../support/ports.ts";
import { Author, markerOf, WORDS } from "./author.ts";
import { checkDerived, checkJobs, checkNotes, recordOf } from "./check.ts";
import { answers } from "./client.ts";
import { diceOf } from "./dice.ts";
import { KILLS, OTHER_FAULTS } from "./faults.ts";
import { overhear } from "./receiver.ts";
import { Victim } from "./victim.ts";

const { kills, seed } = new Command("npm run chaos --")
  .description("Writes through faults, then checks the server against the clients' own record.")
  .option(
    "--kills <count>",
    "how often the server is killed; the long run takes 200",
    wholeNumber(4, 10_000),
    8,
  )
  .option("--seed <text>", "decides the operations and the order of faults", "1")
  .parse()
  .opts();

const TENANTS = ["alder", "birch", "cedar"];
const AUTHORS = 4;
const IMPORTED_NOTES = 600;

setTimeout(
  () => {
    console.error("error: The run did not end in time.");
    process.exit(1);
  },
  (900 + 20 * kills) * 1000,
).unref();

const disk = scratch();
// Litestream seldom lives long enough here to delete its local copies of what it has sent.
execFileSync("mount", ["-t", "tmpfs", "-o", `size=${256 + 12 * kills}m`, "tmpfs", disk]);
process.on("exit", () => execFileSync("umount", ["--lazy", disk]));
const flags = ["--webhook-allow", "127.0.0.1", "--replica", pathToFileURL(scratch()).href];
const victim = new Victim(join(disk, "data"), await freePort(), flags);
await victim.start();

const vault = scratch();
const vaultNotes = new Map<string, unknown>();
for (let n = 0; n < IMPORTED_NOTES; n++) {
  const content = `# Note ${n}\n\n${`${WORDS[n % WORDS.length]} `.repeat(300)}[[${(n * 7) % IMPORTED_NOTES}]]\n`;
  writeFileSync(join(vault, `${n}.md`), content);
  vaultNotes.set(`${n}.md`, { content, version: 1 });
}

const busy = [];
for (const tenant of TENANTS) {
  const target = await victim.create(tenant);
  const authors = Array.from(
    { length: AUTHORS },
    (_, n) => new Author(target, `c${n}`, diceOf(seed + tenant + n), 15),
  );
  busy.push({ target, authors, file: await victim.fileOf(tenant), heard: await overhear(target) });
}
const authors = busy.flatMap((tenant) => tenant.authors);

let writing = true;
const written = Promise.all(
  authors.map(async (author) => {
    // With a pause, so that the webhooks, which go one at a time, keep up.
    while (writing) await Promise.all([author.step(), sleep(40)]);
  }),
);

const dice = diceOf(seed);
const scene = { victim, dice, busy, vault, imported: [] };
const dealt = new Map<string, number>();
for (let round = 0; round < kills; round++) {
  // Every fault comes in the first rounds, and then again in every third set of them.
  const [kill, other] = [KILLS, OTHER_FAULTS].map((faults) => Object.entries(faults)[round % 4]);
  for (const [name, deal] of round % 12 < 4 ? [other, kill] : Object.entries(KILLS).slice(0, 1)) {
    await sleep(100 + dice.below(900));
    progress(`${round + 1} of ${kills}: ${name}`);
    await deal(scene);
    dealt.set(name, (dealt.get(name) ?? 0) + 1);
  }
}
writing = false;
await written;

progress("checking");
const problems: string[] = [];
for (const target of scene.imported) problems.push(...(await checkNotes(target, vaultNotes)));
for (const tenant of busy) {
  const { target, heard } = tenant;
  problems.push(...(await checkJobs(target, tenant.authors, heard)));
  const folder = join(scratch(), "export");
  await victim.cli("export", folder, "--tenant", target.tenant);
  tenant.rebuilt = await victim.create(`${target.tenant}-rebuilt`);
  await victim.cli("import", folder, "--tenant", tenant.rebuilt.tenant);
  problems.push(...(await checkNotes(target, recordOf(tenant.authors))));
  problems.push(...(await checkDerived(target, tenant.rebuilt)));
}

await victim.child.stop();
for (const { target, file } of busy) {
  const db = new Database(file);
  const integrity = db.pragma("integrity_check", { simple: true });
  if (integrity !== "ok") problems.push(`${target.tenant} is damaged: ${integrity}`);
  const bytes = db.serialize();
  db.close();
  const held = TENANTS.filter((name) => bytes.includes(markerOf(name))).join();
  if (held !== target.tenant) problems.push(`the file of ${target.tenant} holds the text of: ${held}`);
}

progress("checking the replica");
const restored = new Victim(scratch(), victim.port, flags);
await restored.start();
for (const tenant of busy) {
  const lost = await checkNotes(tenant.target, recordOf(tenant.authors));
  problems.push(...lost.map((problem) => `in the replica, ${problem}`));
}

progress("planting faults");
const [{ target, authors: own, heard, rebuilt }] = busy;
const db = new Database(await restored.fileOf(target.tenant), { timeout: 60_000 });
db.exec(`UPDATE files SET version = version + 2 WHERE path = 'c0/left.md';
  DELETE FROM links WHERE source = (SELECT id FROM files WHERE path = 'c1/pointer.md')`);
db.close();
const caught = {
  "a doubled write": await checkNotes(target, recordOf(own)),
  "a lost link": await checkDerived(target, rebuilt),
  "a job that never ran": await checkJobs(target, own, new Set([...heard].slice(1))),
};
for (const [fault, found] of Object.entries(caught))
  if (found.length === 0) problems.push(`the checker missed ${fault}`);
await restored.child.stop();

const counts = (map: Map<string, number>): string[][] => [...map].map(([name, n]) => [name, figure(n)]);
const acknowledged = figure(sum(authors.map(({ operations }) => operations)));
printTable(
  `${acknowledged} operations from ${authors.length} clients, seed ${seed}.`,
  ["Fault", "Times"],
  counts(dealt),
);
printTable("What the clients met.", ["Answer", "Times"], counts(answers));
printTable(
  "Faults planted afterwards.",
  ["Fault", "The checker said"],
  Object.entries(caught).map(([fault, [first]]) => [fault, first]),
);
if (problems.length > 0) {
  console.error(
    victim.logs
      .map((log) => readFileSync(log, "utf8"))
      .join("")
      .slice(-4000),
  );
  console.error(`\n${problems.length} problems:\n${problems.slice(0, 30).join("\n")}`);
  process.exit(1);
}
console.log("\nNo problem was found.");
