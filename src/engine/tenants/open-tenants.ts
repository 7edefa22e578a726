import { setTimeout as sleep } from "node:timers/promises";
import { intermittent } from "../intermittent.ts";
import { log } from "../log.ts";
import { explainFault } from "../storage/faults.ts";
import type { Catalog } from "./catalog.ts";
import { CLOSED } from "./follower.ts";
import { OpenTenant, type WriterThread } from "./open-tenant.ts";
import { comeBackSoon } from "./standing.ts";
import { Waker } from "./waker.ts";

interface Entry {
  tenant: OpenTenant;
  users: number;
  /** Zero for a tenant opened only for due work, which closes as soon as that is done. */
  usedAt: number;
}

/** Opens a writer thread's tenants on demand, and closes them when idle or when too many are open. */
export class OpenTenants {
  /** Least recently used first. */
  private readonly entries = new Map<string, Entry>();
  private readonly withdrawn = new Set<string>();
  private readonly held = new Set<string>();
  private readonly closeWhenIdle: () => void;
  readonly waker: Waker;

  constructor(
    private readonly catalog: Catalog,
    private readonly thread: WriterThread,
  ) {
    this.waker = new Waker(catalog, thread.setup, (id) => this.open(id));
    this.closeWhenIdle = intermittent(Math.min(1000, thread.setup.policy.idleCloseMs / 4), () => {
      this.closeIdle();
      return this.entries.size > 0;
    });
  }

  async use<T>(id: string, work: (tenant: OpenTenant) => Promise<T>): Promise<T> {
    const entry = this.open(id);
    entry.users++;
    try {
      return await work(entry.tenant);
    } finally {
      entry.users--;
      entry.usedAt = Date.now();
      if (this.entries.delete(id)) this.entries.set(id, entry);
    }
  }

  /** A closed tenant stays closed, and is held if it opens. */
  hold(id: string, held: boolean): void {
    if (held) this.held.add(id);
    else this.held.delete(id);
    const entry = this.entries.get(id);
    if (entry) entry.tenant.wal.held = held;
  }

  /** Finishes what the tenant is doing, closes it, and keeps it closed until it is readmitted. */
  async withdraw(id: string): Promise<void> {
    this.withdrawn.add(id);
    const entry = this.entries.get(id);
    if (!entry) return;
    entry.users++;
    while (entry.users > 1) await sleep(10);
    await entry.tenant.runner.drain();
    this.close(entry);
  }

  readmit(id: string): void {
    this.withdrawn.delete(id);
  }

  async closeAll(): Promise<void> {
    this.waker.stop();
    while ([...this.entries.values()].some((entry) => entry.users > 0)) await sleep(10);
    await Promise.all([...this.entries.values()].map(({ tenant }) => tenant.runner.drain()));
    for (const entry of this.entries.values()) this.close(entry);
  }

  private open(id: string): Entry {
    if (this.withdrawn.has(id)) {
      this.waker.postpone(id);
      throw comeBackSoon();
    }
    const known = this.entries.get(id);
    if (known) return known;
    this.closeIdle();
    try {
      this.catalog.markOpen(id);
      const entry = { tenant: new OpenTenant(id, this.thread), users: 0, usedAt: 0 };
      this.entries.set(id, entry);
      this.closeWhenIdle();
      entry.tenant.wal.held = this.held.has(id);
      entry.tenant.wake();
      return entry;
    } catch (error) {
      this.waker.postpone(id);
      throw explainFault(error);
    }
  }

  private closeIdle(): void {
    const { idleCloseMs, openTenants } = this.thread.setup.policy;
    const usedBefore = Date.now() - idleCloseMs;
    for (const entry of this.entries.values()) {
      const unwanted = entry.usedAt < usedBefore || this.entries.size >= openTenants;
      if (unwanted && entry.users === 0 && entry.tenant.runner.idle) this.close(entry);
    }
  }

  private close({ tenant }: Entry): void {
    this.entries.delete(tenant.id);
    try {
      this.catalog.markClosed(tenant.id, tenant.close());
      this.waker.plan();
    } catch (error) {
      log("error", "a tenant did not close cleanly", { tenantId: tenant.id, error });
      this.waker.postpone(tenant.id);
    }
    if (this.thread.setup.replicated) this.thread.announce(tenant.id, [CLOSED]);
  }
}
