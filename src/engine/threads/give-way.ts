import { constants, getPriority, setPriority } from "node:os";

// So that reads go before a compute thread when cores are few. Only on Linux is a priority a thread's own, and
// elsewhere the shortest sleep can take 15 ms.
const APPLIES = process.platform === "linux";
const STRETCH_MS = 1;

const neverWoken = new Int32Array(new SharedArrayBuffer(4));
let resumedAt = 0;

export function lowerPriority(): void {
  if (APPLIES) setPriority(Math.min(getPriority() + 5, constants.priority.PRIORITY_LOW));
}

/** Call it between the steps of a long computation. Whatever its priority, it would keep its core for a whole tick. */
export function giveWay(): void {
  if (!APPLIES || performance.now() - resumedAt < STRETCH_MS) return;
  Atomics.wait(neverWoken, 0, 0, 0.01);
  resumedAt = performance.now();
}
