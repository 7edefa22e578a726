import type { Outside } from "../capabilities.ts";

declare const payloadType: unique symbol;

/** Names a sort of job and types its JSON payload. Code that enqueues needs only this, not the handler. */
export interface JobKind<Payload> {
  readonly name: string;
  readonly [payloadType]?: Payload;
}

export function jobKind<Payload = null>(name: string): JobKind<Payload> {
  return { name };
}

export interface Attempt<Payload = unknown> {
  jobId: number;
  /** 1 for the first. */
  number: number;
  /**
   * Call it once a part of the work has been committed. Earlier attempts then no longer count, so that a long job
   * outlasts any number of restarts. With `rest`, any further attempt gets that as its payload.
   */
  advance(rest?: Payload): Promise<void>;
}

export interface JobHandler {
  kind: string;
  /** After this many the job is FAILED, and stays so until someone retries it. */
  attempts: number;
  /** The pause after the first failure. It doubles with each further one. */
  backoffMs: number;
  timeoutMs: number;
  run(tenant: Outside, payload: never, attempt: Attempt): Promise<void>;
}

/** A job runs at least once, so `run` must bear being repeated. It should stop when `tenant.signal` fires. */
export function handles<Payload>(
  kind: JobKind<Payload>,
  run: (tenant: Outside, payload: Payload, attempt: Attempt<Payload>) => Promise<void>,
  limits: Partial<Pick<JobHandler, "attempts" | "backoffMs" | "timeoutMs">> = {},
): JobHandler {
  return { kind: kind.name, run, attempts: 10, backoffMs: 1000, timeoutMs: 600_000, ...limits };
}

/** Thrown by a handler that was told to wait. It does not use up an attempt. */
export class RetryLater extends Error {
  constructor(
    message: string,
    readonly delayMs: number,
  ) {
    super(message);
  }
}

/** Thrown by a handler when another attempt cannot help. */
export class GiveUp extends Error {}

const LONGEST_BACKOFF_MS = 6 * 3_600_000;

/** Between half and all of the doubled pause, so that jobs that failed together do not return together. */
export function backoffAfter(attempt: number, firstMs: number): number {
  return Math.round(Math.min(firstMs * 2 ** (attempt - 1), LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2));
}
