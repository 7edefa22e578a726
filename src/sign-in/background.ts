import { pruneInSlices, upkeep } from "../engine/queue/upkeep.ts";
import { command } from "../engine/sql.ts";
import type { Background } from "../tasks/background.ts";

const deletions = ["sessions", "sign_in_links"].map((table) =>
  command<{ now: number }>(
    `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE expires_at <= @now LIMIT 1000)`,
  ),
);

const pruneSessions = upkeep("prune-sessions", async (tenant) => {
  for (const deletion of deletions) await pruneInSlices(tenant, deletion, { now: Date.now() });
});

export const signInBackground: Background = { jobs: [], upkeep: [pruneSessions] };
