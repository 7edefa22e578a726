import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { type Refusal, unpackError } from "../errors.ts";
import { log } from "../log.ts";
import type { ThreadSetup } from "../program.ts";
import { addTrace, type RequestTrace } from "../trace.ts";
import type { Call, Incoming } from "./messages.ts";
import type { Sent } from "./parent.ts";
import { newPulse, PulseWatch } from "./pulse.ts";

// By default V8 lets each thread's heap grow to four times what it holds before it collects.
setFlagsFromString("--heap-growing-percent=25");
// One long note makes V8 take a parser's objects for long-lived. It then fills the old generation with them, and
// each collection there throws away compiled code.
setFlagsFromString("--no-allocation-site-pretenuring");
// A young generation this small is collected sooner than a helper thread gets a core.
setFlagsFromString("--no-parallel-scavenge");

/** A call that has had no answer yet. */
export interface Unanswered {
  tenant: string;
  /** On the clock of `performance.now()`. */
  since: number;
}

interface Pending extends Unanswered {
  resolve(value: unknown): void;
  reject(error: unknown): void;
  trace: RequestTrace | undefined;
}

export interface ThreadEvents {
  /** The answer for the calls that were under way when the worker died. */
  lost(): Refusal;
  /** For a stuck worker it comes twice: when it is given up, and when it has ended. */
  died?(): void;
  topics?(tenant: string, topics: string[]): void;
}

/** The parent's end of a worker. It starts on the first call, and again on the first call after a death. */
export class Thread {
  ready = false;
  /** For how long the worker has been inside one step. */
  silentMs = 0;
  /** Workers that were replaced because they died, and because they were stuck. */
  readonly replaced = { died: 0, stuck: 0 };
  /** When one was last replaced for being stuck. */
  stuckAt = 0;
  /** Hears of each call that fails. */
  onFailure: ((tenant: string, error: Error) => void) | undefined;
  private worker: Worker | undefined;
  private watch: PulseWatch | undefined;
  // Not a Map, whose old tables link to the newer ones: every request's garbage would survive the young generation.
  private pending: Record<number, Pending> = {};
  private waiting = 0;
  private outbox: Sent[] = [];
  private lastId = 0;
  private progressAt = 0;
  private typicalMs = 0;

  constructor(
    readonly setup: ThreadSetup,
    private readonly events: ThreadEvents,
  ) {}

  get running(): boolean {
    return this.worker !== undefined;
  }

  get idle(): boolean {
    return this.waiting === 0;
  }

  /** Oldest first. */
  get unanswered(): Unanswered[] {
    return Object.values(this.pending);
  }

  /** Roughly how long a new call would wait. It grows while one call keeps the thread. */
  get backlogMs(): number {
    return this.idle ? 0 : Math.max(this.waiting * this.typicalMs, performance.now() - this.progressAt);
  }

  start(): Worker {
    if (this.worker) return this.worker;
    const { script, role, policy } = this.setup;
    const pulse = newPulse();
    const worker = new Worker(script, {
      workerData: { ...this.setup, pulse },
      resourceLimits: { maxYoungGenerationSizeMb: role === "reader" ? 12 : 24 },
    });
    worker.on("message", (batch: Incoming[]) => {
      this.progressAt = performance.now();
      for (const message of batch) this.receive(message);
    });
    worker.on("error", (error) => log("error", "worker thread failed", { role, error }));
    worker.on("exit", (code) => {
      if (this.worker !== worker) return;
      log("error", "worker thread died and will be replaced", { role, code });
      this.replaced.died++;
      this.events.died?.();
      this.abandon();
    });
    this.watch = new PulseWatch(worker, pulse, policy.stuckMs, (ms) => this.heardNothingFor(ms));
    this.worker = worker;
    return worker;
  }

  call({ task, tenant, input, deadline }: Call, trace?: RequestTrace): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const since = performance.now();
      if (this.idle) this.progressAt = since;
      const id = ++this.lastId;
      this.pending[id] = { resolve, reject, trace, tenant, since };
      this.waiting++;
      const sent: Sent = { id, task, tenant, input, deadline, request: trace?.request };
      if (trace) trace.crossings++;
      if (trace?.canaries?.deadlineMs) sent.deadline = Date.now() + trace.canaries.deadlineMs;
      if (trace?.canaries?.slowMs !== undefined) sent.slowMs = trace.canaries.slowMs;
      // Calls made in one turn of the event loop share a message, and so one wake-up of the worker.
      if (this.outbox.push(sent) > 1) return;
      // A writer's turn can end in a commit, and its compute thread should be working meanwhile.
      if (this.setup.role === "compute") process.nextTick(this.flush);
      else setImmediate(this.flush);
    });
  }

  async stop(): Promise<void> {
    const { worker } = this;
    this.abandon();
    await worker?.terminate();
  }

  private readonly flush = (): void => {
    this.watch?.rouse();
    if (this.outbox.length > 0) this.start().postMessage(this.outbox.splice(0));
  };

  /** A step that has outlasted every deadline can no longer succeed, and only keeps the others waiting. */
  private heardNothingFor(ms: number): void {
    // A thread that is still loading its code has no pulse yet.
    this.silentMs = this.ready ? ms : 0;
    const { role, policy } = this.setup;
    if (this.silentMs < policy.deadlineMs + policy.stuckMs) return;
    const calls = Object.values(this.pending);
    if (calls.some(({ trace }) => ms < (trace?.canaries?.deadlineMs ?? 0) + policy.stuckMs)) return;
    log("error", "worker thread is stuck and will be replaced", {
      role,
      ms,
      waiting: calls.length,
      tenantId: calls[0]?.tenant,
      request: calls[0]?.trace?.request,
    });
    this.replaced.stuck++;
    this.stuckAt = Date.now();
    this.events.died?.();
    // A worker cannot be ended inside SQLite, so a commit that the disk held up may yet be made, unannounced.
    void this.stop().then(this.events.died);
  }

  private abandon(): void {
    this.watch?.stop();
    this.watch = undefined;
    this.worker = undefined;
    this.ready = false;
    this.silentMs = 0;
    this.outbox = [];
    for (const call of Object.values(this.pending)) this.fail(call, this.events.lost());
    this.pending = {};
    this.waiting = 0;
  }

  private fail({ trace, tenant, reject }: Pending, error: Error): void {
    if (trace) trace.failure = error;
    this.onFailure?.(tenant, error);
    reject(Object.assign(error, trace?.request && { request: trace.request }));
  }

  private receive(message: Incoming): void {
    if (message.is === "reply") {
      const call = this.pending[message.id];
      this.typicalMs += (message.trace.transactionMs - this.typicalMs) / 16;
      if (!call) return;
      delete this.pending[message.id];
      this.waiting--;
      if (call.trace) {
        addTrace(call.trace, message.trace);
        // The worker has taken off the time that it had the call, which leaves the waits on the way.
        call.trace.queuedMs += Math.max(this.progressAt - call.since, -message.trace.queuedMs);
      }
      if (message.error) this.fail(call, unpackError(message.error));
      else call.resolve(message.value);
    } else if (message.is === "topics") this.events.topics?.(message.tenant, message.topics);
    else if (message.is === "log") log(message.level, message.message, message.fields);
    else this.ready = true;
  }
}
