import { existsSync } from "node:fs";
import { resolve } from "node:path";
import bytes from "bytes";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Wish } from "../../backup/restore.ts";
import { momentOf } from "../../moments.ts";
import { fail, folderCommand, operate, tenantCommand } from "../command.ts";
import { filled, litestreamOption, replicaOption } from "../options.ts";

/** A time without a zone would be hours off on a server whose zone is not the operator's. */
function time(text: string): number {
  const at = momentOf(text);
  if (at) return at;
  throw new InvalidArgumentError("It must be a time with its zone, such as 2030-01-31T09:00:00Z.");
}

const oneTenant = new Option("--tenant <name>", "only this tenant").env("CARREL_TENANT");

const restore = folderCommand(
  "restore",
  "bring one tenant back from a replica, or all of them",
  "restore --replica file:///mnt/backup",
  "restore --tenant acme --at 2030-01-31T09:00:00Z --as acme-earlier",
)
  .addOption(replicaOption)
  .addOption(oneTenant)
  .option("--at <time>", "as it was at this time", time)
  .option("--as <name>", "as a copy with this name, beside the tenant")
  .addOption(litestreamOption)
  .action(async ({ replica, tenant: wanted, at, as }: Wish & { replica?: string }, command: Command) => {
    const { restored, failed } = await operate(command, (operator) =>
      operator.restore({ replica, tenant: wanted, at, as }),
    );
    for (const { tenant, setAside } of restored) {
      console.log(`Restored ${tenant.name}${tenant.state === "active" ? "" : `, which is ${tenant.state}`}.`);
      if (as !== undefined && as !== wanted)
        console.log(`  As a copy it runs no jobs, until: carrel jobs resume --tenant ${as}`);
      if (setAside) console.log(`  Its earlier file is ${setAside}`);
    }
    for (const { name, reason } of failed) fail(`${name} was not restored. ${reason}`);
  });

const backup = tenantCommand(
  "backup",
  "copy a tenant to one file, while it is served",
  "backup acme.db --tenant acme",
)
  .argument("<file>", "a file that does not exist yet", filled)
  .action(async (file: string, _, command: Command) => {
    const size = await operate(command, (operator, tenant) => operator.copyTenant(tenant, resolve(file)));
    if (existsSync(file)) console.log(`Wrote ${file} (${bytes(size)}).`);
    else
      fail(
        `The server wrote ${file} where this command cannot see it, such as in a /tmp of its own. ` +
          "Choose a folder that they share, such as the one above the data folder.",
      );
  });

const drill = folderCommand(
  "drill",
  "restore from the replica to a scratch file, and compare the content",
  "drill",
)
  .addOption(oneTenant)
  .action(async (options: { tenant?: string }, command: Command) => {
    for (const { tenant, error } of await operate(command, (operator) => operator.drill(options.tenant))) {
      if (error === null) console.log(`${tenant}: the replica restores to the same content.`);
      else fail(`${tenant}: ${error}`);
    }
  });

export const backupCommands: Command[] = [restore, backup, drill];
