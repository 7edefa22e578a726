import type { Reader, Writer } from "../capabilities.ts";
import { command, type NoParams, query } from "../sql.ts";
import { isQueuePaused, type JobState } from "./jobs.ts";
import { nextScheduled } from "./schedules.ts";

export interface Claim {
  id: number;
  kind: string;
  payload: string;
  attempts: number;
  request: string | null;
}

/** How an attempt ended. */
export interface Outcome {
  id: number;
  state: JobState;
  at: number;
  error: string | null;
  /** 1 if the attempt is not held against the job. */
  refund: 0 | 1;
}

const FREE = `
  jobs job INDEXED BY jobs_by_time WHERE state = 'QUEUED' AND (key IS NULL OR NOT EXISTS (
    SELECT 1 FROM jobs other INDEXED BY jobs_by_key WHERE other.key = job.key AND other.state = 'RUNNING'))`;

const claimOne = command<{ now: number; leaseEnd: number }, Claim>(`
  UPDATE jobs SET state = 'RUNNING', at = @leaseEnd, attempts = attempts + 1
  WHERE id = (SELECT id FROM ${FREE} AND at <= @now ORDER BY at, id LIMIT 1)
  RETURNING id, kind, payload, attempts, request`);
const selectFirstFree = query<NoParams, { at: number }>(`SELECT at FROM ${FREE} ORDER BY at LIMIT 1`);
const selectFirstLease = query<NoParams, { at: number }>(
  "SELECT at FROM jobs WHERE state = 'RUNNING' ORDER BY at LIMIT 1",
);
const extendLease = command<{ id: number; leaseEnd: number }>(
  "UPDATE jobs SET at = @leaseEnd WHERE id = @id AND state = 'RUNNING'",
);
const recordProgress = command<{ id: number; payload: string | null }>(
  "UPDATE jobs SET attempts = 1, payload = coalesce(@payload, payload) WHERE id = @id AND state = 'RUNNING'",
);
const requeueLapsed = command<{ now: number; before: number }>(`
  UPDATE jobs SET state = 'QUEUED', at = @now, error = 'The attempt was interrupted.'
  WHERE state = 'RUNNING' AND at < @before`);
const recordOutcome = command<Outcome>(`
  UPDATE jobs SET state = @state, at = @at, error = @error, attempts = attempts - @refund
  WHERE id = @id AND state = 'RUNNING'`);

/** Takes up to `most` due jobs, oldest first. */
export function claim(tx: Writer, most: number, leaseEnd: number): Claim[] {
  const claims: Claim[] = [];
  if (isQueuePaused(tx)) return claims;
  while (claims.length < most) {
    const [next] = tx.returning(claimOne, { now: Date.now(), leaseEnd });
    if (!next) break;
    claims.push(next);
  }
  return claims;
}

/** False if the job is no longer ours, because it was cancelled. */
export function renewLease(tx: Writer, id: number, leaseEnd: number): boolean {
  return tx.run(extendLease, { id, leaseEnd }) === 1;
}

/** The running attempt becomes the first at what is left of the job. */
export function advance(tx: Writer, id: number, rest: unknown): void {
  tx.run(recordProgress, { id, payload: JSON.stringify(rest) ?? null });
}

export function releaseLeasesEnding(tx: Writer, before: number): void {
  tx.run(requeueLapsed, { now: Date.now(), before });
}

export function settle(tx: Writer, outcome: Outcome): void {
  tx.run(recordOutcome, outcome);
}

/** When the queue next needs a turn, if ever. Waiting jobs count only if there is room to start one. */
export function nextDue(db: Reader, hasRoom: boolean): number | null {
  const times = [
    nextScheduled(db),
    db.get(selectFirstLease, {})?.at,
    hasRoom && !isQueuePaused(db) ? db.get(selectFirstFree, {})?.at : undefined,
  ].filter((time) => time !== undefined);
  return times.length > 0 ? Math.min(...times) : null;
}
