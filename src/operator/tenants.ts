import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { domainToASCII } from "node:url";
import { replicationOf } from "../backup/status.ts";
import { each } from "../each.ts";
import { messageOf, Refusal } from "../engine/errors.ts";
import { log } from "../engine/log.ts";
import type { ListedTenant } from "../engine/tenants/catalog.ts";
import type { Standing, TenantState } from "../engine/tenants/standing.ts";
import { nameAtHost } from "../http/tenant-router.ts";
import { observerOf } from "../observe/observer.ts";
import type { Settings } from "../settings.ts";
import type { CarrelEngine } from "../tasks/engine.ts";

const SETTLE_MS = 10_000;
const MOST_DOMAINS = 100;
const HOST_NAME = /^(?=.{1,253}$)([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?(\.(?!$)|$))+$/;

export interface TenantChange {
  name?: string | undefined;
  state?: Exclude<TenantState, "deleted"> | undefined;
  /** Bytes, or null for no limit. */
  quota?: number | null | undefined;
}

/** What a host decides about its tenants. A deleted one is named by its last name or its id. */
export interface TenantOperations {
  listTenants(): Promise<(ListedTenant & { file: string })[]>;
  /** `used` is what counts against its quota, in bytes. */
  describeTenant(name: string): Promise<ListedTenant & { used: number }>;
  deletedTenants(): Promise<ListedTenant[]>;
  createTenant(name: string): Promise<ListedTenant>;
  /** After a freeze, `flushed` says that a replica has every write. */
  changeTenant(name: string, change: TenantChange): Promise<ListedTenant & { flushed?: boolean }>;
  addDomain(name: string, domain: string): Promise<ListedTenant>;
  removeDomain(name: string, domain: string): Promise<ListedTenant>;
  deleteTenant(name: string): Promise<ListedTenant>;
  undeleteTenant(deleted: string, as?: string): Promise<ListedTenant>;
  eraseTenant(deleted: string): Promise<ListedTenant>;
}

export function requireTenant(engine: CarrelEngine, name: string): ListedTenant {
  const tenant = engine.find(name);
  if (tenant) return tenant;
  throw new Refusal(
    "NOT_FOUND",
    `There is no tenant named "${name}" in ${engine.setup.folder}. Create it with: carrel tenant create ${name}`,
  );
}

/** Gives the replica a while to catch up with these tenants. If it cannot, it does so later and status shows it. */
export async function settle({ follower }: CarrelEngine, ...ids: string[]): Promise<void> {
  if (!follower) return;
  const flushed = each(ids, 4, (id) => follower.flush(id).catch(() => {}));
  await Promise.race([flushed, sleep(SETTLE_MS, null, { ref: false })]);
}

function requireDeleted(engine: CarrelEngine, wanted: string): ListedTenant {
  const tenant = engine.catalog.deleted().find(({ id, name }) => id === wanted || name === wanted);
  if (tenant) return tenant;
  throw new Refusal("NOT_FOUND", `No deleted tenant is named "${wanted}". See: carrel tenant list --deleted`);
}

function hostName(text: string): string {
  const domain = /[/:?#@\\]/.test(text) ? "" : domainToASCII(text.trim().replace(/\.$/, ""));
  if (HOST_NAME.test(domain) && !isIP(domain)) return domain;
  throw new Refusal(
    "BAD_INPUT",
    `${JSON.stringify(text)} is not a bare host name, such as wiki.example.org.`,
  );
}

export async function eraseTenant(engine: CarrelEngine, { id, name }: ListedTenant): Promise<void> {
  await engine.lifecycle.erase(id);
  log("info", "erased", { tenant: name, tenantId: id });
  await replicationOf(engine)
    ?.sweep()
    .catch((error: unknown) => {
      const left = `${name} is erased here, and will be erased from the replica when that can be reached.`;
      throw new Refusal("UNAVAILABLE", `${left} ${messageOf(error)}`);
    });
}

export function tenantOperations(engine: CarrelEngine, settings: Settings): TenantOperations {
  async function change(
    id: string,
    decide: (current: ListedTenant) => Partial<Standing>,
  ): Promise<ListedTenant> {
    const tenant = await engine.lifecycle.change(id, decide);
    log("info", "tenant changed", { tenant: tenant.name, tenantId: id, standing: tenant });
    await settle(engine, id);
    return tenant;
  }

  async function changeNamed(
    name: string,
    decide: (current: ListedTenant) => Partial<Standing>,
  ): Promise<ListedTenant> {
    return change(requireTenant(engine, name).id, (current) => {
      // It may have been deleted while this change waited for its turn.
      if (current.state === "deleted") throw new Refusal("NOT_FOUND", `${name} has been deleted.`);
      return decide(current);
    });
  }

  return {
    listTenants: async () => engine.list(),
    deletedTenants: async () => engine.catalog.deleted(),

    async describeTenant(name) {
      const tenant = requireTenant(engine, name);
      return { ...tenant, used: await engine.read(tenant, "usedBytes", null) };
    },

    async createTenant(name) {
      const tenant = await engine.create(name);
      await settle(engine, tenant.id);
      return tenant;
    },

    async changeTenant(name, wanted) {
      if (wanted.state === "frozen") await observerOf(engine).tallies.save(requireTenant(engine, name));
      const tenant = await changeNamed(name, (current) => ({
        name: wanted.name ?? current.name,
        state: wanted.state ?? current.state,
        quota: wanted.quota === undefined ? current.quota : wanted.quota,
      }));
      if (wanted.state !== "frozen") return tenant;
      await engine.follower?.flush(tenant.id).catch((error: unknown) => {
        const state = `${tenant.name} is frozen, but the replica lacks its last writes. Do not move it yet.`;
        throw new Refusal("UNAVAILABLE", `${state} ${messageOf(error)}`);
      });
      return { ...tenant, flushed: engine.follower !== undefined };
    },

    addDomain: (name, text) =>
      changeNamed(name, ({ domains }) => {
        const domain = hostName(text);
        if (nameAtHost(settings.domain, domain) !== undefined)
          throw new Refusal("BAD_INPUT", `${domain} is one of the server's own host names.`);
        if (domains.length >= MOST_DOMAINS && !domains.includes(domain))
          throw new Refusal("TOO_LARGE", `A tenant can have ${MOST_DOMAINS} domains.`);
        return { domains: [...new Set([...domains, domain])] };
      }),

    removeDomain: (name, text) =>
      changeNamed(name, ({ domains }) => {
        const domain = hostName(text);
        if (!domains.includes(domain)) throw new Refusal("NOT_FOUND", `${name} has no domain ${domain}.`);
        return { domains: domains.filter((other) => other !== domain) };
      }),

    deleteTenant: (name) => changeNamed(name, () => ({ state: "deleted", deletedAt: Date.now() })),

    undeleteTenant: async (deleted, as) =>
      change(requireDeleted(engine, deleted).id, ({ name, domains }) => ({
        name: as ?? name,
        state: "active",
        deletedAt: null,
        domains: domains.filter((domain) => !engine.atDomain(domain)),
      })),

    async eraseTenant(deleted) {
      const tenant = requireDeleted(engine, deleted);
      await eraseTenant(engine, tenant);
      return tenant;
    },
  };
}
