import { setTimeout as sleep } from "node:timers/promises";
import type { Outside, Writer } from "../capabilities.ts";
import { log } from "../log.ts";
import { LONGEST_TIMER_MS } from "../policy.ts";
import type { Committer } from "../storage/committer.ts";
import type { WriterThread } from "../tenants/open-tenant.ts";
import { type Budget, newTrace, unhurried } from "../trace.ts";
import { attempt } from "./attempt.ts";
import {
  type Claim,
  claim,
  nextDue,
  type Outcome,
  releaseLeasesEnding,
  renewLease,
  settle,
} from "./claims.ts";
import { RetryLater } from "./kinds.ts";
import { fireDueSchedules, installBuiltIns } from "./schedules.ts";

const AFTER_FAULT_MS = 1000;
const DRAIN_MS = 2000;

interface Run {
  id: number;
  stop: AbortController;
  outcome?: Outcome;
}

interface Turn {
  /** Runs that were settled, or found cancelled. */
  over: Run[];
  claims: Claim[];
  dueAt: number | null;
}

/**
 * Runs one tenant's jobs. Each turn is one transaction on the queue connection, which settles, renews, fires
 * and claims. A turn follows a commit, a finished job or a timer: nothing polls.
 */
export class JobRunner {
  private readonly runs = new Set<Run>();
  private timer: NodeJS.Timeout | undefined;
  private state: "resting" | "turning" | "turning, and woken" = "resting";
  private recovered = false;
  private draining = false;

  constructor(
    private readonly tenantId: string,
    private readonly thread: WriterThread,
    private readonly queue: Committer,
    private readonly outside: (signal: AbortSignal, budget: () => Budget) => Outside,
  ) {}

  get idle(): boolean {
    return this.state === "resting" && this.runs.size === 0;
  }

  wake(): void {
    if (!this.thread.setup.background) return;
    if (this.state === "resting") void this.turn();
    else this.state = "turning, and woken";
  }

  /** Gives running jobs a moment to finish, then hands the rest back to the queue. */
  async drain(): Promise<void> {
    this.draining = true;
    await this.idleWithin(DRAIN_MS);
    for (const run of this.runs) run.stop.abort(new RetryLater("The server stopped.", 0));
    await this.idleWithin(DRAIN_MS);
  }

  /** A run that could not be settled gives up its place. The next runner finds its lease, and starts it again. */
  halt(): void {
    this.draining = true;
    clearTimeout(this.timer);
    for (const run of this.runs) this.end(run);
  }

  private async idleWithin(ms: number): Promise<void> {
    for (const end = Date.now() + ms; !this.idle && Date.now() < end; ) await sleep(10);
  }

  private async turn(): Promise<void> {
    clearTimeout(this.timer);
    this.state = "turning";
    let delay = AFTER_FAULT_MS;
    try {
      const { over, claims, dueAt } = await this.queue.write(unhurried(), (tx) => this.takeTurn(tx));
      this.recovered = true;
      for (const run of over) this.end(run);
      for (const claimed of claims) this.start(claimed);
      const renewal = this.runs.size > 0 ? this.thread.setup.policy.jobLeaseMs / 3 : LONGEST_TIMER_MS;
      delay = Math.min(renewal, (dueAt ?? Number.POSITIVE_INFINITY) - Date.now());
    } catch (error) {
      log("warn", "the job queue could not take its turn", { tenantId: this.tenantId, error });
    }
    const woken = this.state !== "turning";
    this.state = "resting";
    if (woken) this.wake();
    else if (!this.draining) this.timer = setTimeout(() => this.wake(), Math.max(delay, 1));
  }

  private takeTurn(tx: Writer): Turn {
    this.state = "turning";
    const { setup, program } = this.thread;
    const leaseEnd = Date.now() + setup.policy.jobLeaseMs;
    const over = [...this.runs].filter(({ id, outcome }) => {
      if (outcome) settle(tx, outcome);
      return outcome !== undefined || !renewLease(tx, id, leaseEnd);
    });
    if (!this.recovered) installBuiltIns(tx, this.tenantId, program.schedules);
    // One process owns the file, so a lease found on opening is a dead one's and need not run out.
    releaseLeasesEnding(tx, this.recovered ? Date.now() : Number.MAX_SAFE_INTEGER);
    fireDueSchedules(tx);
    const room = this.room(over.length);
    const claims = claim(tx, room, leaseEnd);
    return { over, claims, dueAt: nextDue(tx, claims.length < room) };
  }

  /** However busy the others keep the thread, a tenant can always run one job. */
  private room(freed: number): number {
    if (this.draining) return 0;
    const { jobsPerTenant, jobsPerThread } = this.queue.policy;
    const running = this.runs.size - freed;
    const onThread = Math.max(jobsPerThread - this.thread.jobSlots.used + freed, running === 0 ? 1 : 0);
    return Math.min(jobsPerTenant - running, onThread);
  }

  private start(claimed: Claim): void {
    const run: Run = { id: claimed.id, stop: new AbortController() };
    const handler = this.thread.program.jobs.find(({ kind }) => kind === claimed.kind);
    this.runs.add(run);
    this.thread.jobSlots.used++;
    const trace = newTrace();
    const request = claimed.request ?? undefined;
    const budget = (): Budget => {
      const { deadlineMs, slowMs } = this.queue.policy;
      return { deadline: Date.now() + deadlineMs, trace, request, slowMs };
    };
    void attempt(claimed, handler, this.outside(run.stop.signal, budget), run.stop, trace).then((outcome) => {
      run.outcome = outcome;
      if (this.runs.has(run)) this.wake();
    });
  }

  private end(run: Run): void {
    if (this.runs.delete(run)) this.thread.jobSlots.used--;
    if (!run.outcome) run.stop.abort(new RetryLater("The job was cancelled.", 0));
  }
}
