import type { ReplicationStatus } from "../backup/status.ts";
import { type Condition, seconds } from "./conditions.ts";

const LATE_SECONDS = 60;
/** Sooner when sending has failed, though not for one failure that a retry mends. */
const FAILING_SECONDS = 5;

export function replicationConditions(
  status: ReplicationStatus | undefined,
  nameOf: (id: string) => string | undefined,
): Condition[] {
  if (!status) return [];
  const late = status.tenants.filter(
    ({ lagSeconds, error }) => lagSeconds >= (error === null ? LATE_SECONDS : FAILING_SECONDS),
  );
  const conditions = late.map(({ id, lagSeconds, error }): Condition => {
    const why = error ?? (status.running ? "" : "Litestream is not running.");
    const detail = `The replica lacks the last ${seconds(lagSeconds * 1000)}. ${why}`.trim();
    return { name: "replication_behind", tenant: nameOf(id), detail };
  });
  const { drill } = status;
  if (drill?.error) conditions.push({ name: "drill_failed", tenant: drill.tenant, detail: drill.error });
  return conditions;
}
