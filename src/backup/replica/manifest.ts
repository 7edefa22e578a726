import { z } from "zod";
import { Refusal } from "../../engine/errors.ts";
import type { ListedTenant } from "../../engine/tenants/catalog.ts";
import type { Store } from "./store.ts";

// Litestream cannot list a replica's databases, so the replica holds a list of its own.

const KEY = "tenants.json";

const id = z.string().regex(/^[\w-]+$/);

const entry = z.object({
  id,
  name: z.string(),
  state: z.enum(["active", "frozen", "suspended", "deleted"]),
  domains: z.array(z.string()),
  quota: z.number().nullable(),
  deletedAt: z.number().nullable(),
  replaces: z.array(id),
  /** The files that hold its history, latest first. Each was whole in the replica by `since`. */
  files: z.array(z.object({ id, since: z.number() })).min(1),
});

const manifest = z.object({
  format: z.literal(1),
  tenants: z.array(entry),
  /** Files that no tenant needs any more, and that have yet to be removed. */
  discard: z.array(id),
});

export type Entry = z.infer<typeof entry>;
export type Manifest = z.infer<typeof manifest>;

export const EMPTY: Manifest = { format: 1, tenants: [], discard: [] };

export async function readManifest(store: Store): Promise<Manifest | undefined> {
  const text = await store.get(KEY);
  try {
    return text === undefined ? undefined : manifest.parse(JSON.parse(text));
  } catch (error) {
    const message =
      `${store.address}/${KEY}, the replica's list of tenants, is damaged or from a newer release. ` +
      "If it is damaged, delete it: it is then rebuilt from the tenants' files.";
    throw new Refusal("UNAVAILABLE", message, {}, error);
  }
}

export function writeManifest(store: Store, next: Manifest): Promise<void> {
  return store.put(KEY, JSON.stringify(next));
}

export function fileIds(entries: Entry[]): string[] {
  return entries.flatMap(({ files }) => files.map(({ id }) => id));
}

export interface Holdings {
  /** Deleted ones too. */
  tenants: ListedTenant[];
  /** When each newly copied file was first whole in the replica. */
  copied: Map<string, number>;
  erased: string[];
  /** History from before this time is no longer needed. */
  keepFrom: number;
}

/**
 * The list that describes these holdings. A tenant points to its earlier file until its new one is whole, and
 * leaves the list only by being erased.
 */
export function nextManifest(before: Manifest, { tenants, copied, erased, keepFrom }: Holdings): Manifest {
  const unclaimed = new Map(before.tenants.map((listed) => [listed.id, listed]));
  const claim = (id: string): Entry["files"] => {
    const files = unclaimed.get(id)?.files ?? [];
    unclaimed.delete(id);
    return files;
  };
  const own = tenants.map((tenant) => ({ tenant, files: claim(tenant.id) }));
  const listed = own.map(({ tenant, files }): Entry => {
    const sinces = new Map([tenant.id, ...tenant.replaces].map((id) => [id, copied.get(id)]));
    for (const { id, since } of [...files, ...tenant.replaces.flatMap(claim)]) sinces.set(id, since);
    const all = [...sinces]
      .flatMap(([id, since]) => (since === undefined ? [] : [{ id, since }]))
      // Its own file comes first even if the clock has been set back.
      .sort((a, b) => Number(b.id === tenant.id) - Number(a.id === tenant.id) || b.since - a.since);
    return { ...tenant, files: all.filter((_, index) => (all[index - 1]?.since ?? keepFrom) >= keepFrom) };
  });
  for (const id of erased) unclaimed.delete(id);
  const kept = [...listed.filter(({ files }) => files.length > 0), ...unclaimed.values()];
  const needed = new Set([...fileIds(kept), ...tenants.map(({ id }) => id)]);
  const known = new Set([...before.discard, ...fileIds(before.tenants), ...copied.keys(), ...erased]);
  return { ...before, tenants: kept, discard: [...known].filter((id) => !needed.has(id)) };
}
