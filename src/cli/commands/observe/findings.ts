import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { Refusal } from "../../../engine/errors.ts";
import type { Finding } from "../../../observe/doctor.ts";
import type { Operator } from "../../../operator/operator.ts";
import { operate, printable } from "../../command.ts";
import { settingsOf } from "../../options.ts";

/** A mistyped folder must not be created, and then found healthy. */
export function lookAt<T>(command: Command, look: (operator: Operator) => Promise<T>): Promise<T> {
  const { data } = settingsOf(command);
  if (existsSync(join(data, "tenants"))) return operate(command, look);
  throw new Refusal("NOT_FOUND", `${data} is not a data folder. Name one with --data.`);
}

export function printProblem(
  heading: string,
  { tenant, detail, remedy }: Omit<Finding, "check" | "verdict">,
): void {
  console.log(printable(`${heading}${tenant ? `${tenant}: ` : ""}${detail}`));
  if (remedy) console.log(`${" ".repeat(heading.length)}Remedy: ${remedy}`);
}
