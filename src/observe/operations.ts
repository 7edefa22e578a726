import type { Canaries } from "../engine/canaries.ts";
import type { ListedTenant } from "../engine/tenants/catalog.ts";
import type { Settings } from "../settings.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import { examine } from "./doctor.ts";
import { observerOf, statusOf } from "./observer.ts";
import type { Depth } from "./probe-thread.ts";
import { logsRequests } from "./request-log.ts";
import type { Period } from "./stats.ts";

/** The operator's methods for looking at a data folder, and at the server that owns it. */
export function observeOperations(
  engine: CarrelEngine,
  settings: Settings,
  tenantNamed: (name: string) => ListedTenant,
) {
  const { tallies } = observerOf(engine);
  return {
    status: () => statusOf(engine),
    doctor: async (depth: Depth, only: string | undefined) =>
      examine(engine, only === undefined ? engine.list() : [tenantNamed(only)], depth),
    settings: async () => settings,
    async limits(name: string) {
      const switches = { pageCache: true, requestLog: logsRequests(settings), counts: true };
      const server: Required<Canaries> = { ...engine.setup.policy, ...switches };
      return { server, own: await engine.read(tenantNamed(name), "canaries", null) };
    },
    /** The counts so far are saved first, so that none of them mixes the old limits with the new. */
    async changeLimits(name: string, change: Canaries) {
      await tallies.save(tenantNamed(name));
      await engine.work(tenantNamed(name), "changeCanaries", change);
    },
    async stats(name: string, period: Period) {
      await tallies.save(tenantNamed(name));
      return engine.read(tenantNamed(name), "stats", period);
    },
  };
}
