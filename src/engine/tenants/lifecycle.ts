import { existsSync } from "node:fs";
import pLimit from "p-limit";
import { codeOf, Refusal } from "../errors.ts";
import { log } from "../log.ts";
import { putInPlace, removeDatabase } from "../storage/copy.ts";
import type { FileThreads } from "../threads/file-threads.ts";
import { CREATE, PLAN, STANDING } from "../threads/messages.ts";
import type { Catalog, ListedTenant } from "./catalog.ts";
import { newTenantId, tenantFile } from "./folder.ts";
import { eraseFiles, setAside } from "./removal.ts";
import { checkName, newStanding, type Standing } from "./standing.ts";

/** What the engine does for its lifecycle. */
export interface Hands {
  folder: string;
  catalog: Catalog;
  files: FileThreads;
  /** Runs one of the engine's own tasks on the tenant's writer thread. */
  ask(task: string, id: string, input?: unknown): Promise<unknown>;
  /** Makes every thread and Litestream close the tenant's file while `remove` takes it away. */
  withdraw(id: string, remove: () => void): Promise<void>;
  /** The catalogue has changed. `pages` says whether a tenant's pages may have too. */
  changed(pages: boolean): void;
}

export interface Arrival {
  file: string;
  /** The file is ours, and on the data folder's disk, so it need not be copied. */
  move?: boolean | undefined;
  /** What should differ from the standing that the file holds. */
  standing: Partial<Standing>;
  /** Take the place and the standing of a tenant that has the name. Otherwise that is a conflict. */
  replace?: boolean | undefined;
  /** Run none of its jobs until its queue is resumed. */
  paused?: boolean | undefined;
}

export interface Arrived {
  tenant: ListedTenant;
  /** Where the file that it replaced is now. */
  setAside: string | null;
}

/** Creates, changes and removes tenants, one step at a time, so that two never get one name. */
export class Lifecycle {
  private readonly inTurn = pLimit(1);

  constructor(private readonly hands: Hands) {}

  create(name: string): Promise<ListedTenant> {
    return this.inTurn(async () => {
      const id = newTenantId();
      this.requireFree(id, newStanding(name));
      await this.hands.ask(CREATE, id, name);
      this.hands.changed(false);
      return this.require(id);
    });
  }

  change(id: string, decide: (current: ListedTenant) => Partial<Standing>): Promise<ListedTenant> {
    return this.inTurn(async () => {
      const { catalog, ask, changed } = this.hands;
      const current = this.require(id);
      const tenant = { ...current, ...decide(current) };
      this.requireFree(id, tenant);
      catalog.markInDoubt(id);
      await ask(STANDING, id, tenant).catch((error: unknown) => {
        // A tenant whose file no longer opens can still be deleted.
        if (tenant.state !== "deleted" || codeOf(error) !== "UNAVAILABLE") throw error;
      });
      catalog.update(tenant);
      changed(tenant.name !== current.name);
      return tenant;
    });
  }

  /** Takes a file in under a new id, so that nothing kept for an earlier file can be applied to it. */
  async adopt({ file: from, move = false, standing, replace, paused = false }: Arrival): Promise<Arrived> {
    const { folder, catalog, files, ask, withdraw, changed } = this.hands;
    const id = newTenantId();
    const staged = `${tenantFile(folder, id)}.creating`;
    try {
      return await files.borrow(async (run) => {
        const wanted = { ...(await run("stage", { from, to: staged, move })), ...standing };
        return this.inTurn(async () => {
          const old = replace && wanted.state !== "deleted" ? catalog.find(wanted.name) : undefined;
          const tenant = old
            ? { ...old, id, replaces: [...new Set([old.id, ...old.replaces, ...wanted.replaces])] }
            : { ...wanted, id, domains: this.freeDomains(wanted) };
          this.requireFree(old?.id ?? id, tenant);
          await run("stamp", { file: staged, standing: tenant, paused });
          let aside: string | null = null;
          const arrive = (): void => {
            if (old && existsSync(tenantFile(folder, old.id))) aside = setAside(folder, old, id);
            putInPlace(staged, tenantFile(folder, id));
            catalog.add(tenant, 0, old?.id);
            changed(old !== undefined);
          };
          if (old) await withdraw(old.id, arrive);
          else arrive();
          await ask(PLAN, id);
          return { tenant, setAside: aside };
        });
      });
    } finally {
      removeDatabase(staged);
    }
  }

  /** Removes a deleted tenant's file and copies for good, and leaves word for the replica. */
  erase(id: string): Promise<void> {
    return this.inTurn(async () => {
      const { folder, catalog, withdraw, changed } = this.hands;
      const tenant = this.require(id);
      if (tenant.state !== "deleted") {
        throw new Refusal("CONFLICT", `The tenant ${tenant.name} must be deleted before it is erased.`);
      }
      await withdraw(id, () => {
        eraseFiles(folder, tenant);
        catalog.remove(id);
        changed(false);
      });
    });
  }

  private require(id: string): ListedTenant {
    const tenant = this.hands.catalog.byId(id);
    if (!tenant) throw new Refusal("NOT_FOUND", "This tenant has been replaced or erased.");
    return tenant;
  }

  private requireFree(id: string, standing: Standing): void {
    checkName(standing.name);
    this.hands.catalog.requireFree(id, standing);
  }

  private freeDomains({ name, domains, state }: Standing): string[] {
    return domains.filter((domain) => {
      if (state === "deleted" || !this.hands.catalog.atDomain(domain)) return true;
      log("warn", `${name} arrives without the domain ${domain}, which another tenant has`);
      return false;
    });
  }
}
