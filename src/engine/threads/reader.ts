import { LRUCache } from "lru-cache";
import { codeOf } from "../errors.ts";
import { intermittent } from "../intermittent.ts";
import type { ReadTasks, ThreadSetup } from "../program.ts";
import { type Connection, openConnection } from "../storage/connection.ts";
import { explainFault, isLocked } from "../storage/faults.ts";
import { checkFormat, formatVersion } from "../storage/format.ts";
import { inSnapshot } from "../storage/handle.ts";
import { tenantFile } from "../tenants/folder.ts";
import { CLOSE_ALL, FILE_TASK, OUTDATED, WITHDRAW } from "./messages.ts";
import { answerParent, taskNamed } from "./parent.ts";
import { patiently } from "./pulse.ts";

const TURNS = 100;

/** Turns this worker into a reader thread: a read-only connection per open tenant, a snapshot per call. */
export function serveReads(setup: ThreadSetup, tasks: ReadTasks): void {
  const { folder, migrations, policy } = setup;
  const open = new LRUCache<string, Connection>({
    // A connection takes 200 KB, and further readers get only the reads that the first has no time for.
    max: Math.ceil(policy.openTenants / (setup.index > 0 ? 4 : 1)),
    ttl: policy.idleCloseMs,
    ttlResolution: 0,
    updateAgeOnGet: true,
    dispose: ({ db }) => db.close(),
  });
  const closeWhenIdle = intermittent(policy.idleCloseMs / 4, () => {
    open.purgeStale();
    return open.size > 0;
  });

  function connect(tenant: string, alone = false): Connection {
    return openConnection(tenantFile(folder, tenant), "reader", {
      alone,
      inspect(db) {
        checkFormat(db, migrations);
        if (formatVersion(db) === migrations.length) return;
        throw Object.assign(new Error("The tenant's file needs migrating."), { code: OUTDATED });
      },
    });
  }

  /** A full disk has no room for a closed tenant's `-shm` file. Each read then has the tenant's file to itself. */
  function openFor<T>(tenant: string, use: (connection: Connection) => T, turns = TURNS): T {
    try {
      const connection = connect(tenant);
      open.set(tenant, connection);
      closeWhenIdle();
      return use(connection);
    } catch (error) {
      if (codeOf(error) !== "SQLITE_IOERR_SHMSIZE") throw explainFault(error);
    }
    let alone: Connection | undefined;
    try {
      alone = connect(tenant, true);
      return use(alone);
    } catch (error) {
      if (!isLocked(error) || turns === 0) throw explainFault(error);
    } finally {
      alone?.db.close();
    }
    // Another thread wants the same. Both have let go, and a random pause puts one of them first.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * 10);
    return openFor(tenant, use, turns - 1);
  }

  async function runFileTask({ task, input }: { task: string; input: never }): Promise<unknown> {
    const { fileTasks } = await import("../tenants/file-tasks.ts");
    const run = taskNamed<(setup: ThreadSetup, input: never) => unknown>(fileTasks, task);
    return patiently(() => run(setup, input));
  }

  answerParent(({ task, tenant, input }, budget) => {
    if (task === CLOSE_ALL) return open.clear();
    if (task === WITHDRAW) return open.delete(tenant);
    if (task === FILE_TASK) return runFileTask(input as never);
    const read = taskNamed(tasks, task);
    const use = (connection: Connection): unknown =>
      inSnapshot(connection, budget, (db) => read(db, input as never));
    const connection = open.get(tenant);
    return connection ? use(connection) : openFor(tenant, use);
  });
}
