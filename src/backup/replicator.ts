import { setTimeout as sleep } from "node:timers/promises";
import { log } from "../engine/log.ts";
import { CROWDED, type Follower, type Notice } from "../engine/tenants/follower.ts";
import { type Route, Shipment } from "./shipment.ts";
import type { ReplicationStatus } from "./status.ts";

/** Litestream merges a file's small uploads every 30 s, and only while it follows the file. */
const LINGER_MS = 35_000;
/** Past this many followed files, quiet ones are let go at once. */
const MOST_LINGERING = 200;
const BACKLOG_AT_ONCE = 4;
const TICK_MS = 250;
/** With nothing to send, a tick has only the replica's marks to make. */
const QUIET_TICK_MS = 2000;
const REVIEW_MS = 30_000;
const ATTEMPTS = 4;
const RELEASE_MS = 5000;
const FINISH_MS = 30_000;

/** Whether `work` succeeded in time. It is not stopped. */
async function succeedsWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  const succeeded = work.then(
    () => true,
    () => false,
  );
  return Promise.race([succeeded, sleep(ms, false, { ref: false })]);
}

/** Has Litestream follow the tenants that are being changed, so that the others cost nothing. */
export class Replicator implements Follower {
  /** Whether the server stopped with changes that the replica lacks. */
  leftUnsent = false;
  private readonly shipments = new Map<string, Shipment>();
  private readonly released = new Set<string>();
  /** Tenants that were changed while no server ran, or just before a crash. */
  private backlog: string[] = [];
  private nextTick: NodeJS.Timeout | undefined;
  private reviews: NodeJS.Timeout | undefined;

  constructor(readonly route: Route) {}

  start(): void {
    this.route.listing.startedOver = () => this.fillBacklog();
    this.nextTick = setTimeout(() => this.tick(), TICK_MS);
    this.reviews = setInterval(() => this.review(), REVIEW_MS);
    this.review();
  }

  notice(id: string, notice: Notice): void {
    if (notice === CROWDED) void this.shipment(id).relieve();
    else this.shipment(id).changed();
  }

  shipment(id: string): Shipment {
    const shipment = this.shipments.get(id) ?? new Shipment(id, this.route);
    this.shipments.set(id, shipment);
    return shipment;
  }

  /** Outlasts a restart of Litestream. */
  async flush(id: string): Promise<void> {
    const shipment = this.shipment(id);
    shipment.changed();
    for (let attempt = 1; ; attempt++) {
      try {
        await shipment.send();
        return await this.route.listing.publish();
      } catch (error) {
        if (attempt === ATTEMPTS) throw error;
        await sleep(attempt * 250);
      }
    }
  }

  async release(id: string): Promise<void> {
    this.released.add(id);
    const shipment = this.shipments.get(id);
    if (!shipment) return;
    if (shipment.unsentSince !== undefined) await succeedsWithin(RELEASE_MS, shipment.send());
    await this.forget(shipment);
  }

  async finish(): Promise<void> {
    const { engine, daemon, listing } = this.route;
    clearTimeout(this.nextTick);
    clearInterval(this.reviews);
    const unsent = engine.catalog.unsentIds();
    let late = false;
    const work = async (): Promise<void> => {
      for (let id = unsent.pop(); id !== undefined && !late; id = unsent.pop()) await this.flush(id);
    };
    const workers = Promise.allSettled(Array.from({ length: 2 * BACKLOG_AT_ONCE }, work));
    const listed = await succeedsWithin(
      FINISH_MS,
      workers.then(() => listing.publish()).then(() => listing.rewrite()),
    );
    late = true;
    this.leftUnsent = !listed || engine.catalog.unsentIds().length > 0;
    for (const shipment of this.shipments.values()) shipment.halt();
    await daemon.stop();
    await Promise.all([...this.shipments.values()].map((shipment) => shipment.end()));
  }

  status(): Pick<ReplicationStatus, "tenants" | "waiting"> {
    const now = performance.now();
    return {
      tenants: [...this.shipments.values()].map(({ id, unsentSince = now, error }) => ({
        id,
        lagSeconds: Math.round(now - unsentSince) / 1000,
        error,
      })),
      waiting: this.backlog.length,
    };
  }

  private tick(): void {
    this.route.listing.markIfDue();
    const quietSince = performance.now() - (this.shipments.size > MOST_LINGERING ? 0 : LINGER_MS);
    let underWay = 0;
    for (const shipment of this.shipments.values()) {
      // A flush can come too late for a tenant that has been replaced or erased.
      if (shipment.error !== null && !this.route.engine.catalog.byId(shipment.id)) void this.forget(shipment);
      else if (!shipment.busy && shipment.touchedAt < quietSince) void this.retire(shipment);
      else if (shipment.error === null && shipment.unsentSince !== undefined) underWay++;
    }
    for (const id of this.backlog.splice(0, Math.max(BACKLOG_AT_ONCE - underWay, 1)))
      if (!this.released.has(id)) this.shipment(id).changed();
    const quiet = this.shipments.size + this.backlog.length === 0;
    this.nextTick = setTimeout(() => this.tick(), quiet ? QUIET_TICK_MS : TICK_MS);
  }

  private forget(shipment: Shipment): Promise<void> {
    this.shipments.delete(shipment.id);
    return shipment.end();
  }

  private async retire(shipment: Shipment): Promise<void> {
    await shipment.rest().catch((error: unknown) => log("warn", "a tenant was not let go", { error }));
    if (!shipment.busy && this.shipments.get(shipment.id) === shipment) this.shipments.delete(shipment.id);
  }

  private fillBacklog(): void {
    const { engine, listing } = this.route;
    this.backlog = engine.catalog
      .unsentIds()
      .filter((id) => !listing.isCopied(id) || (!this.shipments.has(id) && !engine.catalog.unsent(id)?.open));
  }

  private review(): void {
    const { listing } = this.route;
    this.released.clear();
    this.fillBacklog();
    if (listing.needsSweep)
      listing.sweep().catch((error: unknown) => log("error", "the replica's list is out of date", { error }));
  }
}
