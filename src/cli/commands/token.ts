import { Command, InvalidArgumentError, Option } from "commander";
import { ROLES, type Role } from "../../access/actor.ts";
import type { TokenRequest } from "../../access/tokens.ts";
import { dayOrMomentOf, spanOf } from "../../moments.ts";
import { operate, printRows, shownTime, tenantCommand } from "../command.ts";
import { wholeNumber } from "../options.ts";

function expiry(text: string): number {
  const moment = Date.now() + spanOf(text) || dayOrMomentOf(text);
  if (moment) return moment;
  throw new InvalidArgumentError(
    "It must be a span such as 30d, 12h or 15m, a date, or a time with its zone.",
  );
}

type Options = Pick<TokenRequest, "readOnly" | "folder"> & { role: Role; name?: string; expires?: number };

const create = tenantCommand(
  "create",
  "create an API token and print it; it cannot be shown again",
  "token create --role admin",
  'token create --tenant acme --role viewer --name "Status page"',
  "token create --role editor --folder Inbox/ --expires 30d",
)
  .addOption(new Option("--role <role>", "what the token may do").choices(ROLES).makeOptionMandatory())
  .option("--name <name>", "shown as the author of its changes")
  .option("--read-only", "it can change nothing")
  .option("--folder <path>", "it reaches only this folder")
  .option("--expires <when>", "it stops working after 30d, 12h or 15m, or at 2030-01-31 (UTC)", expiry)
  .action(async ({ role, name = `${role} token`, readOnly, folder, expires }: Options, command: Command) => {
    const request = { name, role, readOnly, folder, expiresAt: expires };
    console.log(await operate(command, (operator, tenant) => operator.work(tenant, "createToken", request)));
  });

const list = tenantCommand("list", "list the tokens, without their secrets", "token list --json")
  .option("--json", "print JSON")
  .action(async ({ json }: { json?: boolean }, command: Command) => {
    const tokens = await operate(command, (operator, tenant) => operator.read(tenant, "listTokens", null));
    const rows = tokens.map(({ id, name, member, role, readOnly, folder, expiresAt }) => {
      return { id, name, member, role, readOnly: readOnly === 1, folder, expires: shownTime(expiresAt) };
    });
    printRows(rows, json);
  });

const revoke = tenantCommand("revoke", "end a token, from the next request on", "token revoke 3")
  .argument("<id>", "from `token list`", wholeNumber(1, Number.MAX_SAFE_INTEGER))
  .action(async (id: number, _, command: Command) => {
    await operate(command, (operator, tenant) => operator.work(tenant, "revokeToken", id));
    console.log(`Revoked token ${id}.`);
  });

export const token = new Command("token")
  .description("create, list and revoke API tokens")
  .addCommand(create)
  .addCommand(list)
  .addCommand(revoke);
