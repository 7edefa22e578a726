import type { Command } from "commander";
import { largestLag, type ReplicationStatus } from "../../../backup/status.ts";
import { folderCommand, printable, printRows } from "../../command.ts";
import { lookAt, printProblem } from "./findings.ts";

function describeReplication(replication: ReplicationStatus): string {
  const { replica, version, outdated, waiting, drill } = replication;
  const drilled =
    drill && `${drill.tenant} at ${new Date(drill.at).toISOString()}: ${drill.error ?? "passed"}`;
  return [
    `Replica     ${replica}`,
    `Litestream  ${version}${outdated ? ", which is outdated" : ""}`,
    `Lag         at most ${largestLag(replication)} s, with ${waiting} tenants waiting their turn`,
    `Last drill  ${drilled ?? "none since the start"}`,
  ]
    .map(printable)
    .join("\n");
}

export const status = folderCommand("status", "name what is wrong now; exits with 1 if anything is", "status")
  .option("--json", "print JSON")
  .action(async ({ json }: { json?: true }, command: Command) => {
    const found = await lookAt(command, (operator) => operator.status());
    if (found.conditions.length > 0) process.exitCode = 1;
    if (json) return console.log(JSON.stringify(found, null, 2));

    for (const each of found.conditions) printProblem(`${each.name}  `, each);
    if (found.conditions.length === 0) console.log("Nothing is wrong.");
    const running = found.threads.filter((thread) => thread.running);
    if (running.length === 0) return console.log("No server is running.");
    if (found.replication) console.log(`\n${describeReplication(found.replication)}`);
    console.log();
    printRows(
      running.map(({ role, index, depth, waitMs }) => ({
        thread: `${role} ${index}`,
        depth,
        "wait ms": waitMs,
      })),
      false,
    );
  });
