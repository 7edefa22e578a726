import { type Worker, workerData } from "node:worker_threads";

/** A counter in shared memory that a worker raises whenever it gets on. It needs no message, so no queue hides it. */
export type Pulse = Int32Array;

const PULSE_MS = 250;
/** A worker that has been awake for no longer than this since the last look counts as asleep. */
const STIR_MS = 25;

const BEATS = 0;
const EXCUSES = 1;

export function newPulse(): Pulse {
  return new Int32Array(new SharedArrayBuffer(8));
}

const own: Pulse = workerData?.pulse ?? newPulse();

export function beat(): void {
  Atomics.add(own, BEATS, 1);
}

/** For one long step that cannot be sliced, such as a migration. The thread is not taken for stuck meanwhile. */
export function patiently<T>(step: () => T): T {
  Atomics.add(own, EXCUSES, 1);
  try {
    return step();
  } finally {
    beat();
    Atomics.sub(own, EXCUSES, 1);
  }
}

/**
 * Tells `silent` for how long a worker has been awake without a beat. Node keeps the time that the worker's event
 * loop has slept, so a sleeping one is not disturbed, and a step that a timer began between two looks counts in full.
 */
export class PulseWatch {
  private last = { beats: 0, idle: 0, active: 0 };
  private silentMs = 0;
  private pauseMs = PULSE_MS;
  private timer: NodeJS.Timeout | undefined;

  /** A worker is to be reported by the time that it has been silent for `stuckMs`. */
  constructor(
    private readonly worker: Worker,
    private readonly pulse: Pulse,
    private readonly stuckMs: number,
    private readonly silent: (ms: number) => void,
  ) {
    this.plan(PULSE_MS);
  }

  /** Call it before the worker is given work. */
  rouse(): void {
    if (this.pauseMs > PULSE_MS) this.look(true);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private plan(pauseMs: number): void {
    this.stop();
    this.pauseMs = pauseMs;
    this.timer = setTimeout(() => this.look(false), pauseMs).unref();
  }

  private look(roused: boolean): void {
    const { last, pulse, worker } = this;
    const { idle, active } = worker.performance.eventLoopUtilization();
    const beats = Atomics.load(pulse, BEATS);
    const gotOn = beats !== last.beats || Atomics.load(pulse, EXCUSES) > 0;
    // No more than the planned pause, so that a process that was suspended does not blame its workers.
    const awakeMs = Math.min(Math.round(active - last.active), this.pauseMs);
    this.silentMs = gotOn ? 0 : awakeMs + (idle === last.idle ? this.silentMs : 0);
    this.last = { beats, idle, active };
    const stirring = this.silentMs > STIR_MS;
    // One that is taking many short steps answers an empty batch with a beat.
    if (stirring) worker.postMessage([]);
    this.plan(roused || gotOn || stirring ? PULSE_MS : Math.max(this.stuckMs / 2, PULSE_MS));
    this.silent(this.silentMs);
  }
}
