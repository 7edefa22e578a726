import { each } from "../each.ts";
import { messageOf, Refusal } from "../engine/errors.ts";
import { log } from "../engine/log.ts";
import { standingIn } from "../engine/tenants/reconcile.ts";
import type { Standing } from "../engine/tenants/standing.ts";
import { download, type Source, timesOf } from "./download.ts";
import { EMPTY, type Manifest, readManifest } from "./replica/manifest.ts";
import { folderOf, TENANTS } from "./replica/store.ts";
import { withScratchFile } from "./scratch.ts";

const AT_ONCE = 4;

/** The replica's list of tenants. One that has been lost is made again from the files, which each hold their entry. */
export async function listReplica(source: Source, data: string): Promise<Manifest> {
  const { store } = source;
  const listed = await readManifest(store);
  if (listed) return listed;

  const whole = new Map<string, { standing: Standing; since: number }>();
  const broken = new Map<string, unknown>();
  await each(await store.folders(TENANTS), AT_ONCE, (id) =>
    withScratchFile(data, async (file) => {
      await download(source, id, file);
      const { snapshots, lastFile } = await timesOf(source, id);
      whole.set(id, { standing: standingIn(file), since: Math.min(...snapshots, lastFile) });
    }).catch((error: unknown) => broken.set(id, error)),
  );
  const replaced = new Set([...whole.values()].flatMap(({ standing }) => standing.replaces));
  for (const [id, error] of broken) {
    if (replaced.has(id)) continue;
    throw new Refusal(
      "UNAVAILABLE",
      `The replica ${store.address} has lost its list of tenants, and ${folderOf(id)} in it cannot be read. ` +
        `To go on without that tenant, move that folder out of the replica. ${messageOf(error)}`,
    );
  }
  const tenants = [...whole]
    .filter(([id]) => !replaced.has(id))
    .map(([id, { standing }]) => ({
      id,
      ...standing,
      files: [id, ...standing.replaces].flatMap((held) => {
        const since = whole.get(held)?.since;
        return since === undefined ? [] : [{ id: held, since }];
      }),
    }));
  if (tenants.length > 0)
    log("warn", "the replica's list of tenants was lost, and is rebuilt from its files");
  return { ...EMPTY, tenants };
}
