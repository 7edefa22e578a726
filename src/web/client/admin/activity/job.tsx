import type { VNode } from "preact";
import { change } from "../../parts/data.ts";
import { Action } from "../../parts/dialogs.tsx";
import { sentence } from "../../parts/format.ts";

/** What can be done with a job in its present state. */
export function JobControl({ job: { id, state } }: { job: { id: string; state: string } }): VNode | null {
  if (state === "DONE") return null;
  const [field, label] =
    state === "QUEUED" || state === "RUNNING" ? ["cancelJob", "Cancel"] : ["retryJob", "Retry"];
  return (
    <Action onClick={() => change(`mutation ($id: ID!) { ${field}(id: $id) { id } }`, { id })}>
      {label}
    </Action>
  );
}

const TONES: Record<string, string> = {
  DONE: "success",
  DELIVERED: "success",
  FAILED: "error",
  CANCELLED: "warning",
};

/** A job's or a delivery's state. */
export function State({ state }: { state: string }): VNode {
  return <span class={`badge ${TONES[state] ?? ""}`}>{sentence(state)}</span>;
}

/** Whether a job or a delivery is about to change. */
export function isUnderWay({ state, dueAt }: { state: string; dueAt: string | null }): boolean {
  return state === "RUNNING" || (dueAt !== null && Date.parse(dueAt) < Date.now() + 60_000);
}

export interface Queue {
  paused: boolean;
  queued: number;
  running: number;
  failed: number;
}
