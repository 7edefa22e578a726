import { pruneIdempotencyKeys } from "../engine/idempotency.ts";
import type { ThreadSetup, WorkTasks } from "../engine/program.ts";
import { optimize, pruneJobs } from "../engine/queue/upkeep.ts";
import { serveWrites } from "../engine/threads/writer.ts";
import { api } from "../graphql/api.ts";
import { mutationRunner } from "../graphql/run-mutation.ts";
import { reindexJob } from "../notes/reindex.ts";
import { observeBackground, observeWorks } from "../observe/tasks.ts";
import { operatorWorks } from "../operator/tasks.ts";
import type { Settings } from "../settings.ts";
import { signInBackground } from "../sign-in/background.ts";
import { finishOidc } from "../sign-in/oidc/flow.ts";
import { telegramBackground } from "../telegram/background.ts";
import { vaultBackground, vaultWorks } from "../vault/tasks.ts";
import { webhookBackground } from "../webhooks/background.ts";
import type { Background } from "./background.ts";

/** All that a request can run on a writer thread. */
const works = {
  mutation: mutationRunner(api),
  finishOidc,
  ...operatorWorks,
  ...vaultWorks,
  ...observeWorks,
} satisfies WorkTasks;

export type Works = typeof works;

export function serve(setup: ThreadSetup<Settings>): void {
  const features: Background[] = [
    { jobs: [reindexJob], upkeep: [pruneIdempotencyKeys, pruneJobs, optimize] },
    signInBackground,
    vaultBackground(setup.settings),
    webhookBackground(setup.settings),
    telegramBackground(setup.settings),
    observeBackground,
  ];
  const upkeep = features.flatMap((feature) => feature.upkeep);
  serveWrites(setup, {
    tasks: works,
    jobs: [...features.flatMap(({ jobs }) => jobs), ...upkeep.map(({ handler }) => handler)],
    schedules: upkeep.map(({ schedule }) => schedule),
  });
}
