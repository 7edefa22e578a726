import type { Command } from "commander";
import type { Written } from "../../vault/export/disk.ts";
import type { Outcome } from "../../vault/import/batch.ts";
import { operate, printable, tenantCommand } from "../command.ts";
import { filled, settingsOf } from "../options.ts";

/** The rest was done, so a script can tell this from a failure, which is 1. */
const SOME_SKIPPED = 2;
const EXIT_CODES = `\nExits with ${SOME_SKIPPED} if it skipped a file, and with 1 if it could not go on.`;

function report(results: Written[], summary: string): void {
  const having = (...outcomes: Outcome[]): Written[] =>
    results.filter(({ outcome }) => outcomes.includes(outcome));
  const done = having("created", "changed", "unchanged").length;
  const skipped = having("skipped");
  console.log(
    `${summary} ${done} ${done === 1 ? "file" : "files"}: ${having("created").length} new, ` +
      `${having("changed").length} changed, ${having("unchanged").length} unchanged.`,
  );
  for (const [heading, list] of Object.entries({ Ignored: having("ignored"), Skipped: skipped })) {
    if (list.length > 0) console.log(`${heading} ${list.length}:`);
    for (const { path, reason } of list) console.log(printable(`  ${path}: ${reason}`));
  }
  if (skipped.length > 0) process.exitCode = SOME_SKIPPED;
}

/** Draws on a terminal, and nowhere else. */
async function withProgress<T>(
  work: (progress: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return work(() => {});
  const { SingleBar, Presets } = (await import("cli-progress")).default;
  const format = "{bar} {percentage}% | {value}/{total} files | {eta_formatted} left";
  // With `linewrap` the bar changes no terminal setting, so Ctrl-C leaves nothing to put right.
  const bar = new SingleBar(
    { format, clearOnComplete: true, linewrap: true, barsize: 30 },
    Presets.shades_classic,
  );
  return work((done, total) => (done === 0 ? bar.start(total, 0) : bar.update(done))).finally(() =>
    bar.stop(),
  );
}

const importCommand = tenantCommand(
  "import",
  "load a folder or zip of Markdown and attachments; running it again loads only what differs",
  "import ~/Notes",
  "import notes.zip --tenant acme --dry-run",
  "import handbook-main.zip --root handbook-main/docs",
)
  .argument("<path>", "a folder or a zip", filled)
  .option("--dry-run", "report what would happen, and change nothing", false)
  .option("--root <folder>", "the folder inside <path> that becomes the top of the wiki")
  .addHelpText("after", EXIT_CODES)
  .action(async (path: string, { dryRun, root }: { dryRun: boolean; root?: string }, command: Command) => {
    const { importLocal } = await import("../../vault/import/local.ts");
    const request = { path, dryRun, root: root ?? null, data: settingsOf(command).data };
    const imported = await operate(command, (operator, tenant) =>
      withProgress((progress) => importLocal(operator, tenant, { ...request, progress })),
    );
    if (imported.root) console.log(printable(`The top of the wiki is the zip's folder ${imported.root}`));
    report(imported.results, dryRun ? "Dry run: nothing was changed. It would import" : "Imported");
  });

const exportCommand = tenantCommand(
  "export",
  "write every note and attachment to a folder or a zip, byte for byte",
  "export ~/Backup",
  "export acme.zip --tenant acme",
)
  .argument("<path>", "a folder, or a file name that ends in .zip", filled)
  .option("--overwrite", "replace files that are there and differ", false)
  .addHelpText("after", EXIT_CODES)
  .action(async (path: string, { overwrite }: { overwrite: boolean }, command: Command) => {
    const { exportedFiles } = await import("../../vault/export/files.ts");
    const { writeFolder, writeZip } = await import("../../vault/export/disk.ts");
    const write = /\.zip$/i.test(path) ? writeZip : writeFolder;
    const results: Written[] = [];
    await operate(command, async (operator, tenant) => {
      const files = await exportedFiles({
        page: (after) => operator.read(tenant, "exportPage", after),
        read: (span) => operator.read(tenant, "readSpan", span),
      });
      for await (const result of write(files, path, overwrite)) results.push(result);
    });
    report(results, "Exported");
  });

export const vaultCommands: Command[] = [importCommand, exportCommand];
