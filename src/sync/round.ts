import pLimit from "p-limit";
import { MIB } from "../attachments/transfer.ts";
import { Refusal } from "../engine/errors.ts";
import { Outdated, reasonFor } from "./content.ts";
import { isDeletion } from "./deletions.ts";
import { moveFolders } from "./folder-moves.ts";
import { deleteHere, moveHere, receive } from "./incoming.ts";
import { deleteThere, moveThere, restoreThere, send } from "./outgoing.ts";
import type { Step, StepOf } from "./plan.ts";
import type { Done, Session } from "./session.ts";

/** Enough for the server to commit them in groups, and far below one token's share of its queue. */
const AT_ONCE = 16;
/** With one more note of the largest size, a batch fits in a response whatever its characters. */
const BATCH = { notes: 100, bytes: 5 * MIB };

/** Equal for two steps that would do the same to the same content. */
export function signatureOf(step: Step): string {
  const { local, remote, occupant } = step as Partial<StepOf<"receive">>;
  return [step.is, local?.path, local?.hash, occupant?.hash, remote?.id, remote?.path, remote?.version].join(
    "\n",
  );
}

function* batchesOf(steps: StepOf<"receive">[]): Generator<StepOf<"receive">[]> {
  let batch: StepOf<"receive">[] = [];
  let bytes = 0;
  for (const step of steps) {
    batch.push(step);
    bytes += step.remote.sha256 === null ? step.remote.size : 0;
    if (batch.length < BATCH.notes && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  yield batch;
}

/** Carries out steps. Returns false if one of them met a folder that was not as expected. */
export async function runRound(session: Session, steps: Step[]): Promise<boolean> {
  const signatures = new Map(steps.map((step) => [step, signatureOf(step)]));
  const only = <Kind extends Step["is"]>(kind: Kind): StepOf<Kind>[] =>
    steps.filter((step): step is StepOf<Kind> => step.is === kind);
  let left = steps.length;
  let asExpected = true;

  async function each<Kind extends Step>(
    list: Kind[],
    work: (step: Kind) => Done | Promise<Done>,
  ): Promise<void> {
    const fatal: unknown[] = [];
    const attempt = async (step: Kind): Promise<void> => {
      if (fatal.length > 0) return;
      try {
        const done = await work(step);
        if (isDeletion(step)) session.deleted.push({ is: step.is, at: Date.now() });
        if (done) session.report(done, left - 1);
      } catch (error) {
        const signature = signatures.get(step) as string;
        // A file can change and change back, so the first surprise is no reason to give up.
        const isFirst = error instanceof Outdated && !session.failed.has(`once ${signature}`);
        session.failed.set(isFirst ? `once ${signature}` : signature, reasonFor(error));
        asExpected &&= error instanceof Refusal;
      }
      left--;
    };
    // Steps under way are awaited even after a fatal error, so that what they did is recorded.
    const limit = pLimit(AT_ONCE);
    await Promise.all(
      list.map((step) => limit(() => attempt(step).catch((error) => void fatal.push(error)))),
    );
    if (fatal.length > 0) throw fatal[0];
  }

  await each(only("restore there"), (step) => restoreThere(session, step));
  await each(only("delete here"), (step) => deleteHere(session, step));
  await each(only("delete there"), (step) => deleteThere(session, step));
  await each(only("move here"), (step) => moveHere(session, step));
  for (const batch of batchesOf(only("receive"))) {
    const notes = batch.filter(({ remote, local }) => remote.sha256 === null && (local || !session.dryRun));
    const texts = await session.wiki.texts(notes.map(({ remote }) => remote));
    await each(batch, (step) => receive(session, step, texts.get(step.remote.id)));
  }
  await each(only("send"), (step) => send(session, step));
  const carried = await moveFolders(session, only("move there"));
  await each(only("move there"), (step) => moveThere(session, step, carried.has(step)));
  await each(only("create"), (step) => send(session, step));
  return asExpected;
}
