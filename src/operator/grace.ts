import { log } from "../engine/log.ts";
import { LONGEST_TIMER_MS } from "../engine/policy.ts";
import { DAY_MS } from "../engine/queue/upkeep.ts";
import { pruneUpgradeCopies } from "../engine/tenants/upgrade.ts";
import type { Settings } from "../settings.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import { eraseTenant } from "./tenants.ts";

/** A run of changes to the catalogue shares one look at it. */
const AFTER_CHANGE_MS = 1000;
const AFTER_FAULT_MS = 60_000;

/**
 * Erases deleted tenants and copies from before upgrades when their time is over. It sleeps until then, or until
 * the catalogue changes. Returns a function that stops this.
 */
export function eraseAfterGrace(
  engine: CarrelEngine,
  { graceDays, keepDays }: Settings,
): () => Promise<void> {
  let stopped = false;
  let pruneAt = 0;
  let dueAt = 0;
  let timer: NodeJS.Timeout | undefined;
  let round = Promise.resolve();

  function wakeBy(time: number): void {
    dueAt = Math.min(dueAt, time);
    clearTimeout(timer);
    if (!stopped) timer = setTimeout(wake, Math.min(Math.max(dueAt - Date.now(), 0), LONGEST_TIMER_MS));
  }

  const retry =
    (message: string, tenant?: string) =>
    (error: unknown): void => {
      log("error", message, { tenant, error });
      wakeBy(Date.now() + AFTER_FAULT_MS);
    };

  async function eraseDue(): Promise<void> {
    for (const tenant of engine.catalog.deleted()) {
      const endsAt = (tenant.deletedAt ?? Number.POSITIVE_INFINITY) + graceDays * DAY_MS;
      if (stopped || Date.now() < endsAt) wakeBy(endsAt);
      else
        await eraseTenant(engine, tenant).catch(
          retry("a deleted tenant is not yet wholly erased", tenant.name),
        );
    }
  }

  async function pruneDaily(): Promise<void> {
    if (Date.now() >= pruneAt) {
      pruneAt = Date.now() + DAY_MS;
      await pruneUpgradeCopies(engine.setup.folder, Date.now() - keepDays * DAY_MS).catch((error: unknown) =>
        log("warn", "old copies from before an upgrade were not removed", { error }),
      );
    }
    wakeBy(pruneAt);
  }

  function wake(): void {
    if (Date.now() < dueAt) wakeBy(dueAt);
    else {
      dueAt = Number.POSITIVE_INFINITY;
      round = round.then(eraseDue).catch(retry("the deleted tenants could not be listed")).then(pruneDaily);
    }
  }

  engine.onCatalogChange = () => wakeBy(Date.now() + AFTER_CHANGE_MS);
  wake();
  return async () => {
    stopped = true;
    clearTimeout(timer);
    await round;
  };
}
