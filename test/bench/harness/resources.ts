import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));

const children = new Set<ChildProcess>();
const folders = new Set<string>();

const janitor = spawn(process.execPath, [fileURLToPath(new URL("janitor.mjs", import.meta.url))], {
  detached: true,
  stdio: ["pipe", "ignore", "inherit"],
});
janitor.unref();

function tellJanitor(): void {
  const pids = [...children].flatMap(({ pid }) => pid ?? []);
  janitor.stdin.write(`${JSON.stringify({ pids, folders: [...folders] })}\n`);
}

/** A folder that lasts until the end of the suite. */
export function scratch(parent = tmpdir()): string {
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, "carrel-bench-"));
  folders.add(folder);
  tellJanitor();
  return folder;
}

export interface Child {
  pid: number | undefined;
  stdout: Readable;
  /** The file that holds its standard error. */
  log: string;
  /** The exit code, or null after a signal. */
  exited: Promise<number | null>;
  /** An error that ends with the last of the child's log. */
  failure(what: string): Promise<Error>;
  /** Does nothing once it has exited. */
  signal(name: NodeJS.Signals): void;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

/** Starts a program with no inherited `CARREL_*` settings, and with its standard error going to a file. */
export function launch(program: string, args: string[], settings: Record<string, string> = {}): Child {
  const log = join(scratch(), "stderr.log");
  const descriptor = openSync(log, "w");
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("CARREL_")));
  const child = spawn(program, args, {
    cwd: ROOT,
    env: { ...env, ...settings },
    stdio: ["ignore", "pipe", descriptor],
  });
  closeSync(descriptor);
  children.add(child);
  tellJanitor();
  const exited = once(child, "exit").then(([code]) => {
    children.delete(child);
    tellJanitor();
    return code;
  });
  return {
    pid: child.pid,
    stdout: child.stdout as Readable,
    log,
    exited,
    failure: async (what) => new Error(`${what}\n${(await readFile(log)).subarray(-2000)}`),
    signal: (name) => void child.kill(name),
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/** Runs a program, which must succeed, and returns its standard output. */
export async function runToEnd(program: string, args: string[], settings = {}): Promise<string> {
  const child = launch(program, args, settings);
  const [output, code] = await Promise.all([text(child.stdout), child.exited]);
  if (code !== 0) throw await child.failure(`${program} ${args.join(" ")} exited with ${code}.`);
  return output.trim();
}

export async function cleanUp(): Promise<void> {
  await Promise.all([...children].map((child) => child.kill("SIGKILL") && once(child, "exit")));
  for (const folder of folders) await rm(folder, { recursive: true, force: true });
  folders.clear();
  tellJanitor();
}
