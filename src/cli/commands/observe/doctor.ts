import type { Command } from "commander";
import { folderCommand } from "../../command.ts";
import { lookAt, printProblem } from "./findings.ts";

export const doctor = folderCommand(
  "doctor",
  "check what is really in effect; exits with 1 on a fault",
  "doctor",
  "doctor --tenant acme --full",
)
  .option("--tenant <name>", "check only this tenant's file")
  .option("--full", "also compare indexes with their tables, and follow foreign keys")
  .option("--json", "print JSON")
  .action(async ({ tenant, full, json }: { tenant?: string; full?: true; json?: true }, command: Command) => {
    const findings = await lookAt(command, (operator) => operator.doctor(full ? "full" : "quick", tenant));
    if (json) console.log(JSON.stringify(findings, null, 2));
    else for (const each of findings) printProblem(each.verdict.padEnd(9) + each.check.padEnd(13), each);
    if (findings.some(({ verdict }) => verdict === "fault")) process.exitCode = 1;
  });
