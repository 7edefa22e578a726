/** Each cause of trouble that the status can name, with its remedy. `docs/troubleshooting.md` says more. */
export const REMEDIES = {
  saturated:
    "More work arrives than a thread can do. Do not restart: find the load with `carrel stats`, then limit " +
    "that tenant with `carrel limits set`, or add cores.",
  locked: "Find the process that holds the file (`fuser FILE`), and end its transaction.",
  disk_full: "Free some space or enlarge the disk. Never delete a -wal file. Saves resume by themselves.",
  corrupt: "Restore the tenant with `carrel restore --replica URL --tenant NAME`, and check the disk.",
  unreadable: "Put the file back, give it to the server's user, or run the release that last wrote it.",
  worker_stuck:
    "The thread is replaced by itself. Look for `slow statement` and `worker thread is stuck` in the log.",
  jobs_behind:
    "See what is running with `carrel jobs list --state running`. Cancel it, or raise jobs-per-tenant with " +
    "`carrel limits set`.",
  replication_behind:
    "Check the replica's address, credentials and free space. Litestream's lines are in the log.",
  drill_failed: "Take a copy with `carrel backup`, and do not trust the replica until `carrel drill` passes.",
};

export type ConditionName = keyof typeof REMEDIES;

export interface Condition {
  name: ConditionName;
  /** Its name, if the condition is one tenant's. */
  tenant?: string | undefined;
  detail: string;
  /** With `saturated`: the calls that are waiting, and for how long the oldest has. */
  depth?: number;
  waitMs?: number;
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}
