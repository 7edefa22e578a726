import type { Tenant } from "../engine/tenants/catalog.ts";
import type { CarrelEngine } from "../tasks/engine.ts";

export interface DrillResult {
  at: number;
  tenant: string;
  error: string | null;
}

export interface ReplicationStatus {
  /** The replica's address, which holds no credentials. */
  replica: string;
  version: string;
  /** Whether this Litestream is older than the first release that is safe to run. */
  outdated: boolean;
  running: boolean;
  restarts: number;
  /** The tenants being replicated now. Any other is wholly in the replica, or waiting. */
  tenants: { id: string; lagSeconds: number; error: string | null }[];
  /** Closed tenants with changes that have yet to be sent. */
  waiting: number;
  drill: DrillResult | null;
}

/** What the rest of a server can ask of its replication. */
export interface Replication {
  status(): ReplicationStatus;
  drill(tenant: Tenant): Promise<DrillResult>;
  /** Removes erased tenants from the replica. */
  sweep(): Promise<void>;
}

const replications = new WeakMap<CarrelEngine, Replication>();

export function offerReplication(engine: CarrelEngine, replication: Replication): void {
  replications.set(engine, replication);
}

/** Undefined if the engine has no replica. */
export function replicationOf(engine: CarrelEngine): Replication | undefined {
  return replications.get(engine);
}

export function replicationStatus(engine: CarrelEngine): ReplicationStatus | undefined {
  return replicationOf(engine)?.status();
}

/** In seconds. */
export function largestLag({ tenants }: ReplicationStatus): number {
  return tenants.reduce((most, { lagSeconds }) => Math.max(most, lagSeconds), 0);
}
