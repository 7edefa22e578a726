import type { Computation } from "../capabilities.ts";
import { Refusal } from "../errors.ts";
import type { ThreadSetup } from "../program.ts";
import { lowerPriority } from "./give-way.ts";
import { answerParent, taskNamed } from "./parent.ts";
import { Thread } from "./thread.ts";

const RETIRE_MS = 300_000;

export type Compute = <I, O>(computation: Computation<I, O>, input: I, deadline: number) => Promise<O>;

/** Turns this worker into a compute thread, which has no connection. */
export function serveComputations(computations: Computation<never, unknown>[]): void {
  lowerPriority();
  const byName = Object.fromEntries(computations.map((computation) => [computation.name, computation]));
  answerParent(({ task, input }) => taskNamed(byName, task).run(input as never));
}

/** A writer thread's helper for work that needs no lock. It exists only while it is being used. */
export function computeThread(setup: ThreadSetup): Compute {
  const thread = new Thread(
    { ...setup, role: "compute" },
    { lost: () => new Refusal("UNAVAILABLE", "A worker stopped before the change was made. Try again.") },
  );
  const retire = setTimeout(() => (thread.idle ? thread.stop() : retire.refresh()), RETIRE_MS);
  return <I, O>(computation: Computation<I, O>, input: I, deadline: number) => {
    retire.refresh();
    return thread.call({ task: computation.name, tenant: "", input, deadline }) as Promise<O>;
  };
}
