import { constants, getPriority, setPriority } from "node:os";

/**
 * Lets reads go before this thread, and any that it starts, when cores are few. Only on Linux is a priority a
 * thread's own.
 */
export function giveWay(): void {
  if (process.platform === "linux") setPriority(Math.min(getPriority() + 5, constants.priority.PRIORITY_LOW));
}
