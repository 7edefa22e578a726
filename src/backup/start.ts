import { mkdirSync, readdirSync, rmSync } from "node:fs";
import pLimit from "p-limit";
import { codeOf, messageOf, Refusal } from "../engine/errors.ts";
import { DAY_MS } from "../engine/queue/upkeep.ts";
import { tenantsFolder } from "../engine/tenants/folder.ts";
import type { Settings } from "../settings.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import type { Source } from "./download.ts";
import { Drills } from "./drill.ts";
import { Listing } from "./listing.ts";
import { Daemon } from "./litestream/daemon.ts";
import { isBefore, litestreamVersion, SAFE_VERSION } from "./litestream/process.ts";
import { missingTenants } from "./ownership.ts";
import { litestreamProgram } from "./program.ts";
import { listReplica } from "./relist.ts";
import { storeAt } from "./replica/address.ts";
import { Lease } from "./replica/lease.ts";
import { EMPTY, type Manifest, readManifest } from "./replica/manifest.ts";
import { type Relation, Serial } from "./replica/serial.ts";
import { Replicator } from "./replicator.ts";
import { requireRestored, restoreEach } from "./restore.ts";
import { scratchFolder } from "./scratch.ts";
import { offerReplication } from "./status.ts";

/** A replica that this server alone writes to. */
export interface Backup {
  /** What to tell the operator at start. */
  summary: string;
  /** Fails if another server takes the replica. */
  lost: Promise<never>;
  /** Call it as the engine starts. Resolves when the folder has every tenant of the replica. */
  follow(engine: CarrelEngine): Promise<Drills>;
  /** Call it after the engine has stopped. */
  close(): Promise<void>;
}

function holdsTenants(data: string): boolean {
  return readdirSync(tenantsFolder(data)).some((name) => name.endsWith(".db"));
}

/** Only the replica can tell that a folder is an old copy, or that another server has taken its place. */
function unreachable(error: unknown, data: string): Refusal {
  const why = error instanceof Refusal ? error.message : `The replica cannot be used: ${messageOf(error)}.`;
  const meanwhile =
    " If no other server has taken this one's place, it is safe to start without --replica (or CARREL_REPLICA) " +
    "meanwhile. The next start with it sends what was saved.";
  return new Refusal("UNAVAILABLE", holdsTenants(data) ? why + meanwhile : why, {}, error);
}

async function survey(
  source: Source,
  data: string,
): Promise<{ serial: Serial; relation: Relation; manifest: Manifest }> {
  const serial = await Serial.of(data, source.store);
  const relation = await serial.compare();
  // What is left in a replica that has been emptied is not whole, and the folder has all of it.
  const emptied = relation === "older" && holdsTenants(data);
  const manifest = emptied ? await readManifest(source.store) : await listReplica(source, data);
  return { serial, relation, manifest: manifest ?? EMPTY };
}

/** The caller holds the data folder's lock. */
export async function claimBackup(settings: Settings, address: string): Promise<Backup> {
  const { data, keepDays } = settings;
  const source = { program: litestreamProgram(settings), store: storeAt(address, data) };
  const keepMs = keepDays * DAY_MS;
  const { program, store } = source;
  const version = await litestreamVersion(program);
  const outdated = isBefore(version, SAFE_VERSION);
  const lease = await Lease.take(store).catch((error: unknown) => {
    throw codeOf(error) === "CONFLICT" ? error : unreachable(error, data);
  });
  const { serial, relation, manifest } = await survey(source, data).catch((error: unknown) =>
    lease.release().then(() => Promise.reject(error)),
  );
  let replicating: Replicator | undefined;

  async function follow(engine: CarrelEngine): Promise<Drills> {
    const { catalog } = engine;
    const missing = missingTenants(data, catalog, manifest, store, relation);
    const listing = new Listing(manifest, { store, lease, serial, keepMs }, data, catalog);
    // After a crash, Litestream may have outlived the server's pins by a moment.
    catalog.drillUnsentFirst();
    rmSync(scratchFolder(data), { recursive: true, force: true });
    mkdirSync(scratchFolder(data), { mode: 0o700 });
    const daemon = new Daemon(program, scratchFolder(data));
    const replicator = new Replicator({ engine, daemon, source, keepMs, listing, snapshots: pLimit(4) });
    const drills = new Drills(replicator);
    replicating = replicator;
    engine.follower = replicator;
    offerReplication(engine, {
      drill: (tenant) => drills.run(tenant),
      sweep: () => listing.sweep(),
      status: () => ({
        replica: store.address,
        version,
        outdated,
        running: daemon.running,
        restarts: daemon.restarts,
        ...replicator.status(),
        drill: drills.result,
      }),
    });
    await listing.begin(relation);
    requireRestored(await restoreEach(engine, source, missing, {}));
    replicator.start();
    drills.start();
    return drills;
  }

  const warning = `\n  Litestream ${version} is outdated, and can corrupt a database. Install ${SAFE_VERSION} or later.`;
  return {
    summary: `Backing up to ${store.address}, with ${keepDays} days of history.${outdated ? warning : ""}`,
    get lost() {
      return lease.lost.then((refusal) => Promise.reject(refusal));
    },
    follow,
    async close() {
      await lease.release();
      if (!replicating?.leftUnsent) return;
      console.error(
        "error: The replica lacks the latest changes. They are safe in the data folder, and the next start sends them.",
      );
      process.exitCode = 1;
    },
  };
}
