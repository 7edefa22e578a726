import { type Actor, mayWriteAnywhere } from "../access/actor.ts";
import { authenticate, type Credential } from "../access/authenticate.ts";
import type { Reader } from "../engine/capabilities.ts";
import type { ReadTasks } from "../engine/program.ts";
import { editedNote, noteMeant, noteWindow, refuseMoved } from "./notes.ts";

function asCaller<Input, Output>(
  read: (db: Reader, actor: Actor, input: Input) => Output,
): (db: Reader, input: Input & { credential: Credential }) => Output {
  return (db, input) => read(db, authenticate(db, input.credential), input);
}

/** What the tools need beyond GraphQL. They write through its `mutation` task alone. */
export const mcpReads = {
  mcpMayWrite: asCaller<object, boolean>((_, actor) => mayWriteAnywhere(actor)),
  mcpLocate: asCaller((db, actor, { path }: { path: string }) => noteMeant(db, actor, path).path),
  mcpRefuseMoved: asCaller((db, actor, { path }: { path: string }) => refuseMoved(db, actor, path)),
  mcpRead: asCaller(noteWindow),
  mcpEdited: asCaller(editedNote),
} satisfies ReadTasks;
