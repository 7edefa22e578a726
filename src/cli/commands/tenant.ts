import { resolve } from "node:path";
import bytes from "bytes";
import { Command } from "commander";
import { Refusal } from "../../engine/errors.ts";
import type { Operator } from "../../operator/operator.ts";
import { folderCommand, operate, printRows, shownTime } from "../command.ts";

type Options = { as?: string };

/** `usage` names the command and its arguments. What `act` returns is printed. */
function action(
  usage: string,
  description: string,
  example: string,
  act: (operator: Operator, args: [string, string], options: Options) => Promise<string>,
): Command {
  const [name = "", ...args] = usage.split(" ");
  const command = folderCommand(name, description, `tenant ${example}`).arguments(args.join(" "));
  return command.action(async () => {
    console.log(
      await operate(command, (operator) => act(operator, command.args as [string, string], command.opts())),
    );
  });
}

function quotaOf(text: string): number | null {
  if (text.toLowerCase() === "none") return null;
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([kmgt])(?:i?b)?$/i.exec(text) ?? [];
  const size = bytes.parse(`${amount}${unit}b`);
  if (size && Number.isSafeInteger(size)) return size;
  throw new Refusal("BAD_INPUT", `A quota is a size such as 500MB or 2GB, or none, but not "${text}".`);
}

const create = action(
  "create <name>",
  "create an empty, private tenant",
  "create acme",
  async (operator, [name]) => {
    await operator.createTenant(name);
    return `Created the tenant ${name}.`;
  },
);

const list = folderCommand("list", "list the tenants and their files", "tenant list --json")
  .option("--deleted", "list those that can still be brought back instead")
  .option("--json", "print JSON")
  .action(async ({ deleted, json }: { deleted?: boolean; json?: boolean }, command: Command) => {
    if (deleted) {
      const tenants = await operate(command, (operator) => operator.deletedTenants());
      const rows = tenants.map(({ name, id, deletedAt }) => ({
        name,
        id,
        deleted: shownTime(deletedAt),
      }));
      return printRows(rows, json);
    }
    const tenants = await operate(command, (operator) => operator.listTenants());
    if (json) return console.log(JSON.stringify(tenants, null, 2));
    const rows = tenants.map(({ name, state, quota, domains, file }) => ({
      name,
      state,
      quota: quota === null ? null : bytes(quota),
      domains: domains.join(",") || null,
      file,
    }));
    printRows(rows, false);
  });

const rename = action(
  "rename <name> <new-name>",
  "give a tenant another name, and so another host name",
  "rename acme apex",
  async (operator, [name, to]) => {
    await operator.changeTenant(name, { name: to });
    return `Renamed ${name} to ${to}.`;
  },
);

const suspend = action(
  "suspend <name>",
  "refuse every request to a tenant, and stop its jobs",
  "suspend acme",
  async (operator, [name]) => {
    await operator.changeTenant(name, { state: "suspended" });
    return `Suspended ${name}.`;
  },
);

const freeze = action(
  "freeze <name>",
  "stop a tenant's writes and flush its replica, for a move",
  "freeze acme",
  async (operator, [name]) => {
    const { flushed } = await operator.changeTenant(name, { state: "frozen" });
    if (flushed) return `Froze ${name}. The replica has all of it.`;
    return `Froze ${name}. No server with a replica is running, so move it with carrel backup and tenant adopt.`;
  },
);

const resume = action(
  "resume <name>",
  "end a suspension or a freeze",
  "resume acme",
  async (operator, [name]) => {
    await operator.changeTenant(name, { state: "active" });
    return `Resumed ${name}.`;
  },
);

const quota = action(
  "quota <name> <size>",
  "limit a tenant's storage, or lift the limit with none",
  "quota acme 2GB",
  async (operator, [name, size]) => {
    const { quota } = await operator.changeTenant(name, { quota: quotaOf(size) });
    return quota === null ? `${name} has no quota.` : `${name} has a quota of ${bytes(quota)}.`;
  },
);

const domain = new Command("domain")
  .description("add and remove a tenant's own host names")
  .addCommand(
    action(
      "add <name> <domain>",
      "serve a tenant at this host name too",
      "domain add acme wiki.acme.example",
      async (operator, [name, host]) => {
        const { domains } = await operator.addDomain(name, host);
        return `${name} is also served at ${domains.join(", ")}.`;
      },
    ),
  )
  .addCommand(
    action(
      "remove <name> <domain>",
      "stop serving it there",
      "domain remove acme wiki.acme.example",
      async (operator, [name, host]) => {
        await operator.removeDomain(name, host);
        return `${name} is no longer served at ${host}.`;
      },
    ),
  );

const remove = action(
  "delete <name>",
  "stop serving a tenant, and erase it after the grace period",
  "delete acme",
  async (operator, [name]) => {
    const { id } = await operator.deleteTenant(name);
    return `Deleted ${name}. Until the grace period ends, this brings it back: carrel tenant undelete ${id}`;
  },
);

const undelete = action(
  "undelete <name-or-id>",
  "bring back a deleted tenant",
  "undelete acme",
  async (operator, [deleted], { as }) => {
    return `Brought back ${(await operator.undeleteTenant(deleted, as)).name}.`;
  },
).option("--as <name>", "under this name");

const erase = action(
  "erase <name-or-id>",
  "erase a deleted tenant now, with its copies and its replica",
  "erase acme",
  async (operator, [deleted]) => {
    return `Erased ${(await operator.eraseTenant(deleted)).name}.`;
  },
);

const adopt = action(
  "adopt <file>",
  "take in a copy of a tenant's file as a new tenant",
  "adopt acme.db --as acme",
  async (operator, [file], { as }) => {
    return `Adopted ${(await operator.adoptTenant(resolve(file), as)).name}.`;
  },
).option("--as <name>", "under this name, and not the one that the file holds");

export const tenant = new Command("tenant").description("create, change, move and delete tenants");

for (const command of [
  create,
  list,
  rename,
  suspend,
  freeze,
  resume,
  quota,
  domain,
  remove,
  undelete,
  erase,
  adopt,
])
  tenant.addCommand(command);
