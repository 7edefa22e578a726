import { each } from "../each.ts";
import { log } from "../engine/log.ts";
import { DAY_MS } from "../engine/queue/upkeep.ts";
import type { Tenant } from "../engine/tenants/catalog.ts";
import { newTrace } from "../engine/trace.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import { addRequest, type Costs, kindOf, newCosts } from "./costs.ts";
import type { Answered } from "./request-log.ts";

const SAVE_EVERY_MS = 300_000;
const SAVING_AT_ONCE = 8;
/** The counts are not worth a slow stop. */
const STOPPING_MS = 2000;

// Callers choose the names of operations and the words of searches.
const MAX_OPERATIONS = 40;
const MAX_SEARCHES = 200;
const SEARCH_LENGTH = 100;

/** One tenant's requests since its counts were last saved. All are of one day. */
export interface Tally {
  /** Days since 1970, in UTC. */
  day: number;
  operations: Map<string, Costs>;
  /** By note. */
  views: Map<number, number>;
  missedSearches: Map<string, number>;
}

export function today(): number {
  return Math.floor(Date.now() / DAY_MS);
}

function newTally(): Tally {
  return { day: today(), operations: new Map(), views: new Map(), missedSearches: new Map() };
}

export function raise<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

function costsOf({ operations }: Tally, operation: string): Costs {
  const known = operations.get(operation);
  if (known) return known;
  const name = operations.size < MAX_OPERATIONS ? operation : `${kindOf(operation)} (others)`;
  const costs = operations.get(name) ?? newCosts();
  operations.set(name, costs);
  return costs;
}

function countMiss({ missedSearches }: Tally, search: string): void {
  const words = search.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
  const kept = words.slice(0, SEARCH_LENGTH).toWellFormed();
  if (missedSearches.size < MAX_SEARCHES || missedSearches.has(kept)) raise(missedSearches, kept);
}

/** Counts requests in memory, and saves each tenant's now and then, so that a read is never a write. */
export class Tallies {
  private readonly open = new Map<string, { tenant: Tenant; tally: Tally }>();
  private readonly saving = new Map<string, Promise<void>>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly engine: CarrelEngine) {}

  count(tenant: Tenant, answered: Answered, viewed: number | undefined): void {
    const tally = this.tallyOf(tenant);
    addRequest(costsOf(tally, answered.operation), answered);
    if (viewed !== undefined) raise(tally.views, viewed);
    const missed = answered.trace.remarks?.missedSearch;
    if (typeof missed === "string") countMiss(tally, missed);
  }

  /** Resolves once all that has been counted is in the tenant's file. Counts that the file refuses are dropped. */
  async save({ id }: Tenant, deadlineMs?: number): Promise<void> {
    const entry = this.open.get(id);
    const earlier = this.saving.get(id);
    if (!entry) return earlier;
    this.open.delete(id);
    const saved = Promise.all([earlier, this.write(entry.tenant, entry.tally, deadlineMs)]).then(() => {
      if (this.saving.get(id) === saved) this.saving.delete(id);
    });
    this.saving.set(id, saved);
    return saved;
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    const end = Date.now() + STOPPING_MS;
    await each([...this.open.values()], SAVING_AT_ONCE, async ({ tenant }) => {
      if (Date.now() < end) await this.save(tenant, STOPPING_MS);
    });
  }

  private tallyOf(tenant: Tenant): Tally {
    const known = this.open.get(tenant.id)?.tally;
    if (known?.day === today()) return known;
    if (known) void this.save(tenant);
    const tally = newTally();
    this.open.set(tenant.id, { tenant, tally });
    this.timer ??= setTimeout(() => void this.saveEach(), SAVE_EVERY_MS).unref();
    return tally;
  }

  /** One after another, so that a thousand tenants do not open at once. */
  private async saveEach(): Promise<void> {
    this.timer = undefined;
    for (const { tenant } of [...this.open.values()]) await this.save(tenant);
  }

  private async write({ id, name }: Tenant, tally: Tally, deadlineMs: number | undefined): Promise<void> {
    const trace = { ...newTrace(), canaries: { deadlineMs } };
    try {
      if (this.engine.catalog.byId(id)?.state === "active")
        await this.engine.work({ id, name }, "saveTally", tally, trace);
    } catch (error) {
      log("warn", "a tenant's counts were not saved", { tenant: name, error });
    }
  }
}
