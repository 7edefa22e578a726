import type { Outside } from "../capabilities.ts";
import { type Command, command, type NoParams } from "../sql.ts";
import { handles, type JobHandler, jobKind } from "./kinds.ts";
import type { BuiltInSchedule } from "./schedules.ts";

export const DAY_MS = 86_400_000;

export interface Upkeep {
  schedule: BuiltInSchedule;
  handler: JobHandler;
}

/** A daily schedule, and the job of the same name that it runs. */
export function upkeep(name: string, run: (tenant: Outside) => Promise<void>): Upkeep {
  const kind = jobKind(name.toUpperCase().replaceAll("-", "_"));
  return { schedule: { name, kind }, handler: handles(kind, run) };
}

/** Repeats a deletion that has a LIMIT, each time in its own transaction, until it finds nothing. */
export async function pruneInSlices<P>(
  tenant: Outside,
  deletion: Command<P>,
  params: P,
  afterSlice?: () => Promise<void>,
): Promise<void> {
  while ((await tenant.write((tx) => tx.run(deletion, params))) > 0) await afterSlice?.();
}

const deleteEnded = command<{ state: string; before: number }>(`
  DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE state = @state AND at < @before LIMIT 1000)`);

export const pruneJobs = upkeep("prune-jobs", async (tenant) => {
  const keptDays = { DONE: 7, CANCELLED: 7, FAILED: 30 };
  for (const [state, days] of Object.entries(keptDays)) {
    await pruneInSlices(tenant, deleteEnded, { state, before: Date.now() - days * DAY_MS });
  }
});

// 0x10012: look at every table, not only those this connection has used, and sample instead of reading all.
const runOptimize = command<NoParams>("PRAGMA optimize = 0x10012");

export const optimize = upkeep("optimize", async (tenant) => {
  await tenant.write((tx) => tx.run(runOptimize, {}));
});
