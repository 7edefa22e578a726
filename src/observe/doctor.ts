import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import bytes from "bytes";
import { type ReplicationStatus, replicationStatus } from "../backup/status.ts";
import { messageOf } from "../engine/errors.ts";
import { inspectConnections } from "../engine/storage/connection.ts";
import type { ListedTenant } from "../engine/tenants/catalog.ts";
import { checkFileSystem, tenantsFolder } from "../engine/tenants/folder.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import { type ConditionName, REMEDIES } from "./conditions.ts";
import type { Probed, Status } from "./health.ts";
import { observerOf } from "./observer.ts";
import type { Depth } from "./probe-thread.ts";
import { connectionsOf, Probes } from "./probes.ts";

const LOW_BYTES = 1024 ** 3;
/** The writer shortens a WAL at `policy.walBytes`, so one this many times as long is being kept by a reader. */
const WAL_EXCESS = 4;
const ANSWER_MS = 5000;

/** Linux's `statfs` numbers for tmpfs and ramfs, which a restart empties, and for overlayfs. */
const IN_MEMORY = [0x01021994, 0x858458f6];
const OVERLAY = 0x794c7630;

export interface Finding {
  check: string;
  verdict: "ok" | "warning" | "fault";
  tenant?: string | undefined;
  detail: string;
  remedy?: string;
}

type Problem = Omit<Finding, "check">;

const fault = (detail: string, remedy: string, tenant?: string): Problem => ({
  verdict: "fault",
  tenant,
  detail,
  remedy,
});
const warning = (detail: string, remedy: string, tenant?: string): Problem => ({
  verdict: "warning",
  tenant,
  detail,
  remedy,
});

function check(name: string, problems: (Problem | false | null | undefined)[], otherwise: string): Finding[] {
  const found = problems.flatMap((problem) => (problem ? [{ check: name, ...problem }] : []));
  return found.length > 0 ? found : [{ check: name, verdict: "ok", detail: otherwise }];
}

function named({ conditions }: Status, ...names: ConditionName[]): Problem[] {
  return conditions
    .filter(({ name }) => names.includes(name))
    .map(({ name, detail, tenant }) => fault(`${name}: ${detail}`, REMEDIES[name], tenant));
}

function fileSystem(folder: string, type: number): Problem | false {
  const remedy = "Move the data folder to a local disk, or to a volume on one.";
  try {
    checkFileSystem(folder, type);
  } catch (error) {
    return fault(messageOf(error), remedy);
  }
  if (IN_MEMORY.includes(type >>> 0))
    return warning(`${folder} is in memory, and a reboot empties it.`, remedy);
  return (
    type === OVERLAY && warning(`${folder} is in a container's own layer, and is removed with it.`, remedy)
  );
}

function unserved({ setup, catalog }: CarrelEngine): string[] {
  const folder = tenantsFolder(setup.folder);
  const files = readdirSync(folder).filter(
    (name) => name.endsWith(".db") && !catalog.byId(basename(name, ".db")),
  );
  return files.map((name) => join(folder, name));
}

/** Opens one sound tenant first, so that there is a connection of each kind to ask. */
async function pragmas(engine: CarrelEngine, sound: ListedTenant | undefined): Promise<Finding[]> {
  // Opening a connection fails unless its pragmas read back, so the probes have shown that they apply.
  if (!engine.setup.background) return check("pragmas", [], "They apply here. No server is running to ask.");
  const ask = { pragmas: true, withinMs: ANSWER_MS };
  if (sound)
    await Promise.allSettled([engine.read(sound, "canaries", null), engine.work(sound, "open", null)]);
  const answers = await Promise.all(engine.threads.map((thread) => connectionsOf(thread, ask)));
  const connections = [...inspectConnections(true), ...answers.flatMap((answer) => answer ?? [])];
  const wrong = connections.flatMap(({ file, role, pragmas }) =>
    pragmas
      .filter(({ wanted, actual }) => wanted !== actual)
      .map(({ name, wanted, actual }) =>
        fault(
          `A ${role} connection has ${name} = ${actual}, and should have ${wanted}.`,
          "Restart the server, and report this as a bug.",
          engine.catalog.byId(basename(file, ".db"))?.name,
        ),
      ),
  );
  const silent =
    answers.includes(undefined) && warning("A thread was too busy to answer.", "Try again later.");
  return check("pragmas", [...wrong, silent], `All ${connections.length} live connections have theirs.`);
}

function replication(status: ReplicationStatus | null, serving: boolean): (Problem | false)[] {
  if (!serving)
    return [
      warning("No server is running, so nothing is being replicated.", "Start it, and run this again."),
    ];
  if (!status)
    return [warning("There is no replica, so losing the disk loses everything.", "Serve with --replica.")];
  const { running, outdated, version } = status;
  return [
    !running && fault("Litestream is not running.", "Its last lines in the server's log say why."),
    outdated && fault(`Litestream ${version} is too old to be safe.`, "Install a current release."),
  ];
}

/** On a thread of its own, since checking a large file would keep the status waiting. */
async function probeAll(engine: CarrelEngine, tenants: ListedTenant[], depth: Depth): Promise<Probed[]> {
  const probes = new Probes(engine.setup);
  try {
    const probed: Probed[] = [];
    for (const tenant of tenants) probed.push({ tenant, found: await probes.file(tenant.id, depth) });
    return probed;
  } finally {
    await probes.thread.stop();
  }
}

/** Checks what is really in effect. It repairs nothing, and migrates nothing. */
export async function examine(
  engine: CarrelEngine,
  tenants: ListedTenant[],
  depth: Depth,
): Promise<Finding[]> {
  const { folder, policy, background, migrations } = engine.setup;
  const { health } = observerOf(engine);
  const checked = await probeAll(engine, tenants, depth);
  for (const { tenant, found } of checked) health.evidence.checked(tenant.id, found);
  // Again, since what was due or locked before a long check may not be now.
  const probed = await probeAll(engine, tenants, "shallow");
  const status = await health.judge(probed, replicationStatus(engine));
  const { type, freeBytes, totalBytes } = status.disk;
  const each = (problem: (file: Probed["found"], tenant: string) => Problem | false): (Problem | false)[] =>
    probed.map(({ tenant, found }) => problem(found, tenant.name));
  const sound = checked.find(
    ({ tenant, found }) =>
      tenant.state === "active" && !found.fault && found.damage.length + found.pending === 0,
  )?.tenant;
  const space = `${bytes(freeBytes)} of ${bytes(totalBytes)} is free.`;
  const full = named(status, "disk_full");
  const low = freeBytes < Math.min(LOW_BYTES, totalBytes / 10) && warning(space, REMEDIES.disk_full);

  return [
    ...check("file system", [fileSystem(folder, type)], `${folder} is on a local disk.`),
    ...check("free space", full.length > 0 ? full : [low], space),
    ...check(
      "integrity",
      [
        ...named(status, "corrupt", "unreadable"),
        ...unserved(engine).map((file) =>
          fault(
            `${file} is not served: it is damaged, or its tenant's name is taken.`,
            "Restore it, or move it away.",
          ),
        ),
      ],
      `${probed.length === 1 ? "The file" : `All ${probed.length} files`} passed the ${depth} check.`,
    ),
    ...check(
      "migrations",
      each(
        ({ pending }, tenant) =>
          pending > 0 &&
          warning(
            `It has ${pending} still to run.`,
            "They run when it is next used. If one fails, the log says why.",
            tenant,
          ),
      ),
      `None is pending. The format is ${migrations.length}.`,
    ),
    ...check(
      "WAL size",
      each(
        ({ walBytes }, tenant) =>
          walBytes > policy.walBytes * WAL_EXCESS &&
          fault(
            `Its WAL is ${bytes(walBytes)}.`,
            "End the process that keeps a read transaction open on the file. Never delete the WAL.",
            tenant,
          ),
      ),
      `The largest is ${bytes(status.largestWalBytes)}.`,
    ),
    ...check("locks", named(status, "locked"), "No other process holds a write lock."),
    ...(await pragmas(engine, sound)),
    ...check("threads", named(status, "saturated", "worker_stuck"), "None is saturated or stuck."),
    ...check(
      "jobs",
      [
        ...named(status, "jobs_behind"),
        ...each(
          ({ paused }, tenant) =>
            paused && warning("Its queue is paused.", "Run `carrel jobs resume`.", tenant),
        ),
      ],
      background ? "None is late." : "They wait for a server.",
    ),
    ...check(
      "replication",
      [
        ...named(status, "replication_behind", "drill_failed"),
        ...replication(status.replication, background),
      ],
      `${status.replication?.replica} is up to date.`,
    ),
  ];
}
