import { Command } from "commander";
import type { Operator } from "../operator/operator.ts";
import { dataOption, settingsOf, tenantOption } from "./options.ts";

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  carrel ${line}`).join("\n")}`;
}

/** A command that works on the data folder. */
export function folderCommand(name: string, description: string, ...usage: string[]): Command {
  return new Command(name)
    .description(description)
    .addOption(dataOption)
    .addHelpText("after", examples(...usage));
}

/** A command that works on one tenant. */
export function tenantCommand(name: string, description: string, ...usage: string[]): Command {
  return folderCommand(name, description, ...usage).addOption(tenantOption);
}

/** Runs a command's work against its data folder, with or without a server. */
export async function operate<T>(
  command: Command,
  work: (operator: Operator, tenant: string) => Promise<T>,
): Promise<T> {
  const { withOperator } = await import("../operator/connect.ts");
  return withOperator(settingsOf(command), (operator) => work(operator, command.getOptionValue("tenant")));
}

/** Users' text must not reach a terminal as escape sequences. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) =>
    JSON.stringify(control)
      .slice(1, -1)
      .replace(/\p{Cc}/u, "?"),
  );
}

/** The command goes on, and exits with 1. */
export function fail(message: string): void {
  console.error(`error: ${printable(message)}`);
  process.exitCode = 1;
}

export function shownTime(at: number | null): string | null {
  return at === null ? null : new Date(at).toISOString();
}

type Row = Record<string, string | number | boolean | null>;

function columns(rows: Row[]): string {
  const headings = Object.keys(rows[0] ?? {}).map((heading) => heading.toUpperCase());
  const lines = [
    headings,
    ...rows.map((row) => Object.values(row).map((cell) => printable(String(cell ?? "-")))),
  ];
  const widths = headings.map((_, column) =>
    lines.reduce((most, line) => Math.max(most, line[column]?.length ?? 0), 0),
  );
  const aligned = lines.map((line) =>
    line
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
  return rows.length > 0 ? aligned.join("\n") : "None.";
}

export function printRows(rows: Row[], json: boolean | undefined): void {
  console.log(json ? JSON.stringify(rows, null, 2) : columns(rows));
}
