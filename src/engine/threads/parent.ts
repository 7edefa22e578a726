import { parentPort, workerData } from "node:worker_threads";
import { type PackedError, packError } from "../errors.ts";
import { logTo } from "../log.ts";
import type { ThreadSetup } from "../program.ts";
import { inspectConnections } from "../storage/connection.ts";
import { timedOut } from "../storage/faults.ts";
import { type Budget, newTrace } from "../trace.ts";
import type { Call, Incoming, Outgoing } from "./messages.ts";
import { beat } from "./pulse.ts";

export type Sent = Outgoing & Pick<Budget, "request" | "slowMs">;

/** Any thread answers this with the state of its connections. The input says whether to read their pragmas. */
export const INSPECT = ":inspect";

/** Finished replies wait no longer than this for the rest of their batch. */
const HOLD_MS = 0.5;

let outbox: Incoming[] = [];
let heldSince = 0;

function flush(): void {
  if (outbox.length === 0) return;
  parentPort?.postMessage(outbox);
  outbox = [];
}

export function tellParent(message: Incoming): void {
  if (outbox.push(message) > 1) return;
  heldSince = performance.now();
  // From a promise's continuation, this runs once all the others have: a commit's replies travel together.
  process.nextTick(flush);
}

/** The worker's end of a `Thread`: answers each call with what `perform` returns or throws. */
export function answerParent(perform: (call: Call, budget: Budget) => unknown): void {
  logTo((level, message, fields) => tellParent({ is: "log", level, message, fields }));
  parentPort?.on("message", (calls: Sent[]) => {
    for (const call of calls) {
      answer(call, call.task === INSPECT ? inspect : perform);
      beat();
      if (performance.now() - heldSince > HOLD_MS) flush();
    }
  });
  // Also for an empty batch, which is how the parent asks for a beat.
  parentPort?.on("message", beat);
  beat();
  tellParent({ is: "ready" });
}

const inspect = ({ input }: Call): unknown => inspectConnections(input === true);

function answer(call: Sent, perform: (call: Call, budget: Budget) => unknown): void {
  const { id, deadline, request, slowMs = (workerData as ThreadSetup).policy.slowMs } = call;
  const trace = newTrace();
  const received = performance.now();
  const reply = (value: unknown, error: PackedError | undefined): void => {
    // The parent adds the whole round trip.
    trace.queuedMs -= performance.now() - received;
    tellParent({ is: "reply", id, value, error, trace });
  };
  const succeed = (value: unknown): void => reply(value, undefined);
  const fail = (error: unknown): void => reply(undefined, packError(error));
  try {
    if (Date.now() > deadline) throw timedOut();
    const result = perform(call, { deadline, trace, request, slowMs });
    if (result instanceof Promise) result.then(succeed, fail);
    else succeed(result);
  } catch (error) {
    fail(error);
  }
}

export function taskNamed<Task>(tasks: Record<string, Task>, name: string): Task {
  const task = tasks[name];
  if (!task) throw new Error(`This thread has no task named ${name}.`);
  return task;
}
