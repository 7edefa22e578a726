import type { Outside } from "../capabilities.ts";
import { messageOf } from "../errors.ts";
import { type LogFields, log } from "../log.ts";
import { rounded, type Trace } from "../trace.ts";
import { advance, type Claim, type Outcome } from "./claims.ts";
import { backoffAfter, GiveUp, type JobHandler, RetryLater } from "./kinds.ts";

/** Rejects with the signal's reason, so that a handler which ignores the signal cannot hold its place. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Runs a claimed job once, and says what becomes of it. Never rejects. */
export async function attempt(
  { id, kind, payload, attempts, request }: Claim,
  handler: JobHandler | undefined,
  tenant: Outside,
  stop: AbortController,
  trace: Trace,
): Promise<Outcome> {
  const ended = (state: Outcome["state"], error: string | null, delayMs = 0, refund: 0 | 1 = 0): Outcome => ({
    id,
    state,
    at: Date.now() + Math.ceil(delayMs),
    error,
    refund,
  });
  if (!handler) return ended("FAILED", `This release has no handler for ${kind} jobs.`);
  // Attempts are counted when claimed, so a job that crashes the server also comes to an end.
  if (attempts > handler.attempts) return ended("FAILED", "The last attempt was interrupted.", 0, 1);

  const started = performance.now();
  const fields = (): LogFields => ({
    request: request ?? undefined,
    tenantId: tenant.tenantId,
    job: id,
    kind,
    attempts,
    ms: rounded(performance.now() - started),
    query_count: trace.statements,
  });
  const timer = setTimeout(
    () => stop.abort(new Error("The job ran past its time limit.")),
    handler.timeoutMs,
  );
  let counted = attempts;
  try {
    const work = handler.run(tenant, JSON.parse(payload) as never, {
      jobId: id,
      number: attempts,
      async advance(rest): Promise<void> {
        if (counted > 1 || rest !== undefined) await tenant.write((tx) => advance(tx, id, rest));
        counted = 1;
      },
    });
    await unlessAborted(work, stop.signal);
    log("info", "job done", fields());
    return ended("DONE", null);
  } catch (error) {
    if (error instanceof RetryLater) return ended("QUEUED", error.message, error.delayMs, 1);
    log("warn", "job attempt failed", { ...fields(), error });
    if (error instanceof GiveUp || counted >= handler.attempts) return ended("FAILED", messageOf(error));
    return ended("QUEUED", messageOf(error), backoffAfter(counted, handler.backoffMs));
  } finally {
    clearTimeout(timer);
  }
}
