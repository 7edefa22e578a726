import { each } from "../each.ts";
import { codeOf, messageOf, Refusal } from "../engine/errors.ts";
import { log } from "../engine/log.ts";
import type { Arrived } from "../engine/tenants/lifecycle.ts";
import { checkName, newStanding, type Standing } from "../engine/tenants/standing.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import { download, downloadAt, fileAt, type Source } from "./download.ts";
import { litestreamVersion } from "./litestream/process.ts";
import { listReplica } from "./relist.ts";
import { storeAt } from "./replica/address.ts";
import type { Entry, Manifest } from "./replica/manifest.ts";
import { withScratchFile } from "./scratch.ts";

const AT_ONCE = 4;

export interface Wish {
  /** A name or an id. Without it, every tenant. */
  tenant?: string | undefined;
  at?: number | undefined;
  /** Restore a copy under this name, and leave the tenant as it is. */
  as?: string | undefined;
}

export interface Outcome {
  restored: Arrived[];
  failed: { name: string; code: string; reason: string }[];
}

/** A name means the tenant that has it, or else the one that had it last. */
function entryFor({ tenants }: Manifest, wanted: string, address: string): Entry {
  const lastHeld = ({ deletedAt }: Entry): number => deletedAt ?? Number.MAX_SAFE_INTEGER;
  const [entry] = tenants
    .filter(({ id, name }) => name === wanted || id === wanted)
    .sort((a, b) => lastHeld(b) - lastHeld(a));
  if (entry) return entry;
  throw new Refusal("NOT_FOUND", `The replica ${address} holds no tenant named ${JSON.stringify(wanted)}.`);
}

function standingFor(engine: CarrelEngine, { files: _, id, ...standing }: Entry, as: string): Standing {
  if (as !== standing.name) return { ...newStanding(as), quota: standing.quota };
  // A file that is here keeps its own history.
  return { ...standing, replaces: [id, ...standing.replaces].filter((held) => !engine.catalog.byId(held)) };
}

async function restoreOne(engine: CarrelEngine, source: Source, entry: Entry, wish: Wish): Promise<Arrived> {
  const { at, as = entry.name } = wish;
  const id = fileAt(entry, at);
  if (id === undefined) {
    const begins = new Date(Math.min(...entry.files.map(({ since }) => since))).toISOString();
    throw new Refusal("NOT_FOUND", `Its history in the replica begins at ${begins}.`);
  }
  return withScratchFile(engine.setup.folder, async (file) => {
    await (at === undefined ? download(source, id, file) : downloadAt(source, id, file, at));
    const standing = standingFor(engine, entry, as);
    // A copy that ran its jobs would send the tenant's webhooks and posts a second time.
    const copy = as !== entry.name;
    return engine.lifecycle.adopt({ file, move: true, standing, replace: !copy, paused: copy });
  });
}

/** One tenant's failure does not stop the others. */
export async function restoreEach(
  engine: CarrelEngine,
  source: Source,
  entries: Entry[],
  wish: Wish,
): Promise<Outcome> {
  const outcome: Outcome = { restored: [], failed: [] };
  await each(entries, AT_ONCE, async (entry) => {
    try {
      outcome.restored.push(await restoreOne(engine, source, entry, wish));
      log("info", "restored", { tenant: entry.name });
    } catch (error) {
      outcome.failed.push({ name: entry.name, code: codeOf(error), reason: messageOf(error) });
    }
  });
  return outcome;
}

export async function restoreFrom(
  engine: CarrelEngine,
  program: string,
  address: string,
  wish: Wish,
): Promise<Outcome> {
  const { tenant, at, as } = wish;
  const source = { program, store: storeAt(address, engine.setup.folder) };
  await litestreamVersion(program);
  const manifest = await listReplica(source, engine.setup.folder);
  if (manifest.tenants.length === 0)
    throw new Refusal("NOT_FOUND", `${source.store.address} holds no tenant.`);
  if (at !== undefined && at > Date.now())
    throw new Refusal("BAD_INPUT", `${new Date(at).toISOString()} is in the future.`);
  if (tenant === undefined) {
    if (as !== undefined)
      throw new Refusal("BAD_INPUT", "A new name needs one tenant. Choose it with --tenant.");
    const held = new Set(engine.catalog.deleted().flatMap(({ id, replaces }) => [id, ...replaces]));
    const all = manifest.tenants.filter(({ id, state }) => state !== "deleted" || !held.has(id));
    return restoreEach(engine, source, all, wish);
  }
  const entry = entryFor(manifest, tenant, source.store.address);
  const name = as ?? entry.name;
  checkName(name);
  if (name !== entry.name) engine.catalog.requireFree("", newStanding(name));
  const holder = engine.catalog.find(name);
  if (entry.state === "deleted" && holder && holder.id !== entry.id && !holder.replaces.includes(entry.id)) {
    const advice = "Restore it under another name, with --as.";
    throw new Refusal("CONFLICT", `That tenant was deleted, and another is named ${name} now. ${advice}`);
  }
  const revived = entry.state === "deleted" ? { state: "active" as const, deletedAt: null } : {};
  return restoreEach(engine, source, [{ ...entry, ...revived }], wish);
}

/** Refuses with every failure's reason, if there was one. */
export function requireRestored({ restored, failed }: Outcome): Arrived[] {
  if (failed.length === 0) return restored;
  throw new Refusal(
    failed.every(({ code }) => code === "NOT_FOUND") ? "NOT_FOUND" : "UNAVAILABLE",
    failed.map(({ name, reason }) => `${name} was not restored. ${reason}`).join(" "),
  );
}
