#!/usr/bin/env node
import { Command } from "commander";
import { messageOf } from "../engine/errors.ts";
import { logTo } from "../engine/log.ts";
import { packageFile } from "../package-files.ts";
import { examples, fail } from "./command.ts";
import { backupCommands } from "./commands/backup.ts";
import { cron, jobs } from "./commands/jobs.ts";
import { config } from "./commands/observe/config.ts";
import { doctor } from "./commands/observe/doctor.ts";
import { limits } from "./commands/observe/limits.ts";
import { stats } from "./commands/observe/stats.ts";
import { status } from "./commands/observe/status.ts";
import { schema } from "./commands/schema.ts";
import { serve } from "./commands/serve.ts";
import { sync } from "./commands/sync.ts";
import { tenant } from "./commands/tenant.ts";
import { token } from "./commands/token.ts";
import { user } from "./commands/user.ts";
import { vaultCommands } from "./commands/vault.ts";
import { checkEnvironment } from "./environment.ts";

const program = new Command("carrel")
  .description("A self-hosted wiki server: one SQLite file per tenant.")
  .version(JSON.parse(packageFile("package.json").toString()).version)
  .addHelpText(
    "after",
    examples(
      "serve",
      "tenant create acme",
      "import ~/Notes --tenant acme",
      "token create --tenant acme --role editor",
    ),
  )
  .hook("preAction", () => checkEnvironment(process.env));

for (const command of [
  serve,
  tenant,
  user,
  token,
  ...vaultCommands,
  sync,
  ...backupCommands,
  jobs,
  cron,
  status,
  doctor,
  config,
  limits,
  stats,
  schema,
])
  program.addCommand(command);

// `serve` replaces this with the structured log.
logTo((level, message, fields) => {
  const cause = (fields.error as { message?: string } | undefined)?.message;
  if (level === "warn" || level === "error")
    console.error([level, message, fields.file, cause].filter(Boolean).join(": "));
});

// A reader such as `head` may leave early.
process.stdout.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  fail(messageOf(error));
}
