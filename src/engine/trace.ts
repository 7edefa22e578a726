import type { Canaries } from "./canaries.ts";

/** What one operation cost. The statement count, unlike the times, does not follow load. */
export interface Trace {
  statements: number;
  crossings: number;
  queuedMs: number;
  transactionMs: number;
  /** What its transactions left with `remark`. */
  remarks?: Record<string, string | true>;
}

/** On the thread that a request arrives at, its trace also says what to send along with its calls. */
export interface RequestTrace extends Trace {
  request?: string;
  canaries?: Canaries;
  /** The error that its latest failed call came back with. */
  failure?: Error;
}

export function newTrace(): Trace {
  return { statements: 0, crossings: 0, queuedMs: 0, transactionMs: 0 };
}

export function addTrace(total: Trace, part: Trace): void {
  total.statements += part.statements;
  total.crossings += part.crossings;
  total.queuedMs += part.queuedMs;
  total.transactionMs += part.transactionMs;
  if (part.remarks) total.remarks = total.remarks ? { ...total.remarks, ...part.remarks } : part.remarks;
}

/** To a hundredth of a millisecond. */
export function rounded(ms: number): number {
  return Math.round(ms * 100) / 100;
}

/** What an operation carries into each of its transactions. */
export interface Budget {
  /** On the clock of `Date.now()`, which threads share. */
  deadline: number;
  trace: Trace;
  /** The id of the request that this work follows from. */
  request?: string | undefined;
  /** A statement that takes longer is logged. */
  slowMs?: number | undefined;
}

/** For the engine's own few statements, which nobody waits for. */
export function unhurried(): Budget {
  return { deadline: Number.POSITIVE_INFINITY, trace: newTrace() };
}
