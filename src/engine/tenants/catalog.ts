import { join } from "node:path";
import { crc32 } from "node:zlib";
import type Database from "better-sqlite3";
import { codeOf, Refusal } from "../errors.ts";
import { log } from "../log.ts";
import { openConnection } from "../storage/connection.ts";
import { removeDatabase } from "../storage/copy.ts";
import { explainFault, isCorruption } from "../storage/faults.ts";
import type { Standing } from "./standing.ts";

export interface Tenant {
  /** Names the file, and is never reused. */
  id: string;
  name: string;
}

export type ListedTenant = Tenant & Standing;

/** Whether a tenant may hold changes that a replica lacks. */
export interface Unsent {
  open: 0 | 1;
  /** Raised each time that it is opened to write. Zero once a replica has it all. */
  unsent: number;
}

/** The tenants of one writer thread: those whose slot, modulo `threads`, is `index`. */
export interface Share {
  index: number;
  threads: number;
}

export function slotOf(id: string): number {
  return crc32(id);
}

const FILE = "catalog.db";
const LAYOUT = 2;

function open(file: string): Database.Database {
  const { db } = openConnection(file, "catalog", { create: true });
  if (db.pragma("user_version", { simple: true }) === LAYOUT) return db;
  db.exec(`
    BEGIN IMMEDIATE;
    DROP TABLE IF EXISTS domains;
    DROP TABLE IF EXISTS tenants;
    CREATE TABLE tenants (
      id TEXT PRIMARY KEY, name TEXT UNIQUE, listing TEXT NOT NULL, slot INTEGER NOT NULL, due_at INTEGER,
      open INTEGER NOT NULL DEFAULT 0, unsent INTEGER NOT NULL DEFAULT 1, in_doubt INTEGER NOT NULL DEFAULT 0,
      drilled_at INTEGER NOT NULL DEFAULT 0, snapshot_at INTEGER NOT NULL DEFAULT 0
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX tenants_by_due ON tenants (open, due_at);
    CREATE TABLE domains (
      domain TEXT PRIMARY KEY, id TEXT NOT NULL REFERENCES tenants ON DELETE CASCADE
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX domains_by_tenant ON domains (id);
    PRAGMA user_version = ${LAYOUT};
    COMMIT`);
  return db;
}

/** Tenants' standings and next due times, so that a closed tenant costs nothing. It holds no original data. */
export class Catalog {
  private readonly db: Database.Database;

  constructor(folder: string) {
    this.db = open(join(folder, FILE));
  }

  /** For the folder's owner at start: discards a damaged catalogue, which `reconcile` then refills. */
  static recover(folder: string): Catalog {
    let catalog: Catalog | undefined;
    try {
      catalog = new Catalog(folder);
      if (catalog.db.pragma("quick_check", { simple: true }) === "ok") return catalog;
    } catch (error) {
      if (codeOf(explainFault(error)) === "DISK_FULL") throw explainFault(error);
      if (!isCorruption(codeOf(error))) throw error;
    }
    log("warn", "the catalogue is damaged; rebuilding it from the tenants' files");
    catalog?.close();
    removeDatabase(join(folder, FILE));
    return new Catalog(folder);
  }

  find(name: string): ListedTenant | undefined {
    return this.select("WHERE name = ?", name)[0];
  }

  byId(id: string): ListedTenant | undefined {
    return this.select("WHERE id = ?", id)[0];
  }

  atDomain(domain: string): ListedTenant | undefined {
    return this.select("JOIN domains USING (id) WHERE domain = ?", domain)[0];
  }

  list(): ListedTenant[] {
    return this.select("WHERE name IS NOT NULL ORDER BY name");
  }

  /** The most recently deleted first. */
  deleted(): ListedTenant[] {
    return this.select("WHERE name IS NULL ORDER BY listing ->> 'deletedAt' DESC");
  }

  ids(): string[] {
    return this.db.prepare<[], string>("SELECT id FROM tenants").pluck().all();
  }

  /** Refuses a name or a domain that a tenant other than `id` has. A deleted tenant has neither. */
  requireFree(id: string, { name, domains, state }: Standing): void {
    if (state === "deleted") return;
    if ((this.find(name)?.id ?? id) !== id)
      throw new Refusal("CONFLICT", `The tenant ${name} already exists.`);
    for (const domain of domains) {
      const holder = this.atDomain(domain);
      if (holder && holder.id !== id) {
        throw new Refusal("CONFLICT", `The domain ${domain} belongs to the tenant ${holder.name}.`);
      }
    }
  }

  add(tenant: ListedTenant, dueAt: number | null, inPlaceOf?: string): void {
    this.atomically(() => {
      if (inPlaceOf) this.remove(inPlaceOf);
      this.db
        .prepare("INSERT INTO tenants (id, listing, slot, due_at) VALUES (?, '', ?, ?)")
        .run(tenant.id, slotOf(tenant.id), dueAt);
      this.update(tenant);
    });
  }

  update(tenant: ListedTenant): void {
    const { id, name, domains, state } = tenant;
    this.atomically(() => {
      this.db
        .prepare("UPDATE tenants SET name = ?, listing = ?, in_doubt = 0 WHERE id = ?")
        .run(state === "deleted" ? null : name, JSON.stringify(tenant), id);
      this.db.prepare("DELETE FROM domains WHERE id = ?").run(id);
      if (state === "deleted") return;
      for (const domain of domains) this.db.prepare("INSERT INTO domains VALUES (?, ?)").run(domain, id);
    });
  }

  atomically(change: () => void): void {
    this.db.transaction(change).immediate();
  }

  /** On disk before a standing changes in the tenant's file, so that after a crash it is read from there. */
  markInDoubt(id: string): void {
    this.db.prepare("UPDATE tenants SET in_doubt = 1 WHERE id = ?").run(id);
  }

  removeInDoubt(): void {
    this.db.prepare("DELETE FROM tenants WHERE in_doubt").run();
  }

  remove(id: string): void {
    this.db.prepare("DELETE FROM tenants WHERE id = ?").run(id);
  }

  /** On disk before the tenant's first write, so that after a crash we know who may have work waiting. */
  markOpen(id: string): void {
    this.db.prepare("UPDATE tenants SET open = 1, unsent = unsent + 1 WHERE id = ?").run(id);
  }

  markClosed(id: string, dueAt: number | null): void {
    this.db.prepare("UPDATE tenants SET open = 0, due_at = ? WHERE id = ?").run(dueAt, id);
  }

  /** Makes the tenants that a crash left open due at once. */
  markCrashed(share: Share): void {
    this.db
      .prepare("UPDATE tenants SET open = 0, due_at = 0 WHERE open = 1 AND slot % @threads = @index")
      .run(share);
  }

  nextDue(share: Share): { id: string; dueAt: number } | undefined {
    return this.db
      .prepare<Share, { id: string; dueAt: number }>(
        `SELECT id, due_at AS dueAt FROM tenants
         WHERE open = 0 AND due_at IS NOT NULL AND slot % @threads = @index ORDER BY due_at LIMIT 1`,
      )
      .get(share);
  }

  /** The tenants that are open to write, and the closed ones with work that was due before this time. */
  openOrDueBefore(time: number): string[] {
    return this.db
      .prepare<[number], string>("SELECT id FROM tenants WHERE open = 1 OR (open = 0 AND due_at < ?)")
      .pluck()
      .all(time);
  }

  unsent(id: string): Unsent | undefined {
    return this.db.prepare<[string], Unsent>("SELECT open, unsent FROM tenants WHERE id = ?").get(id);
  }

  unsentIds(): string[] {
    return this.db.prepare<[], string>("SELECT id FROM tenants WHERE unsent").pluck().all();
  }

  /** Does nothing if the tenant has been opened since `unsent` was read. */
  markSent(id: string, { unsent }: Unsent): void {
    this.db.prepare("UPDATE tenants SET unsent = 0 WHERE id = ? AND unsent = ? AND NOT open").run(id, unsent);
  }

  /** The replica cannot be relied on to have these tenants, so each is to be copied whole, and then drilled. */
  markUncopied(ids: string[]): void {
    const mark = this.db.prepare(
      "UPDATE tenants SET unsent = unsent + 1, snapshot_at = 0, drilled_at = 0 WHERE id = ?",
    );
    this.atomically(() => {
      for (const id of ids) mark.run(id);
    });
  }

  /** Longest ago first. */
  drilledBefore(time: number): string[] {
    return this.db
      .prepare<[number], string>("SELECT id FROM tenants WHERE drilled_at < ? ORDER BY drilled_at")
      .pluck()
      .all(time);
  }

  drillUnsentFirst(): void {
    this.db.prepare("UPDATE tenants SET drilled_at = 0 WHERE unsent").run();
  }

  markDrilled(id: string, time: number): void {
    this.db.prepare("UPDATE tenants SET drilled_at = ? WHERE id = ?").run(time, id);
  }

  /** Zero if it has yet to be copied whole. */
  snapshotAt(id: string): number {
    return (
      this.db.prepare<[string], number>("SELECT snapshot_at FROM tenants WHERE id = ?").pluck().get(id) ?? 0
    );
  }

  markSnapshot(id: string, time: number): void {
    this.db.prepare("UPDATE tenants SET snapshot_at = ? WHERE id = ?").run(time, id);
  }

  close(): void {
    this.db.close();
  }

  private select(clauses: string, ...params: string[]): ListedTenant[] {
    const listings = this.db.prepare<string[], string>(`SELECT listing FROM tenants ${clauses}`).pluck();
    return listings.all(...params).map((listing) => JSON.parse(listing));
  }
}
