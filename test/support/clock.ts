import { onTestFinished, vi } from "vitest";

/** Stops this thread's `Date`, and any timers named, until the test ends. Returns the way to move them on. */
export function stopClock(...timers: ("setTimeout" | "clearTimeout")[]) {
  vi.useFakeTimers({ toFake: ["Date", ...timers] });
  onTestFinished(() => void vi.useRealTimers());
  return (ms: number) => void vi.advanceTimersByTime(ms);
}
