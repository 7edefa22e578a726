import { replicationStatus } from "../backup/status.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import { type Condition, REMEDIES } from "./conditions.ts";
import type { Costs } from "./costs.ts";
import { Health, type Status } from "./health.ts";
import { Tallies } from "./tally.ts";

/** Since the start, for one kind of operation. */
export interface Totals {
  costs: Costs;
  byStatus: Map<number, number>;
}

/** What a process keeps in memory about its engine. */
export interface Observer {
  health: Health;
  tallies: Tallies;
  /** By kind of operation. Kept only when there is an operator port to ask for them. */
  totals: Map<string, Totals>;
}

const observers = new WeakMap<CarrelEngine, Observer>();

export function observerOf(engine: CarrelEngine): Observer {
  const observer = observers.get(engine) ?? {
    health: new Health(engine),
    tallies: new Tallies(engine),
    totals: new Map(),
  };
  observers.set(engine, observer);
  return observer;
}

/** What is wrong now, and the remedies. */
export async function statusOf(
  engine: CarrelEngine,
): Promise<Omit<Status, "conditions"> & { conditions: (Condition & { remedy: string })[] }> {
  const status = await observerOf(engine).health.status(replicationStatus(engine));
  return {
    ...status,
    conditions: status.conditions.map((each) => ({ ...each, remedy: REMEDIES[each.name] })),
  };
}

/** Returns a function to call after the last request and before the engine stops. */
export function startObserving(engine: CarrelEngine): () => Promise<unknown> {
  const { health, tallies } = observerOf(engine);
  return () => Promise.all([health.close(), tallies.close()]);
}
