import type { Actor } from "../access/actor.ts";
import type { Reader, Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import type { PreparedNote } from "../notes/prepare.ts";
import type { Visit } from "../sign-in/visit.ts";
import type { MutationResolvers, Resolvers, SkipTxField } from "./generated.ts";

const MAX_RESPONSE_TEXT = 64 * 1024 * 1024;
const ESCAPE_BYTES = "\\u0000".length;

export interface ReadContext {
  db: Reader;
  actor: Actor;
  /** Pass long texts through this. It refuses once one response would hold too much. */
  metered(text: string): string;
}

export interface WriteContext extends ReadContext {
  tx: Writer;
  /** The texts of this operation's saves, parsed before the transaction began. */
  prepared: Map<string, PreparedNote | null>;
}

export type OutsideContext = Visit;

type Asynchronous<Resolver> = Resolver extends (
  parent: never,
  args: infer Args,
  context: never,
) => infer Result
  ? (args: Args, context: OutsideContext) => Promise<Result>
  : never;

/** The resolvers of one file in `schema/`. Where a field is resolved decides what it can do. */
export type Area = Omit<Resolvers<ReadContext>, "Mutation"> & {
  Mutation?: Omit<MutationResolvers<WriteContext>, SkipTxField>;
  skipTx?: { [Field in SkipTxField]?: Asynchronous<NonNullable<MutationResolvers[Field]>> };
};

/** In UTF-8, with each control character but a tab or a line's end as JSON spells it. */
function sizeInJson(text: string): number {
  let bytes = Buffer.byteLength(text);
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < 32 && code !== 9 && code !== 10 && code !== 13) bytes += ESCAPE_BYTES - 1;
  }
  return bytes;
}

export function textMeter(): ReadContext["metered"] {
  const unweighed: string[] = [];
  let length = 0;
  let bytes = 0;
  return (text) => {
    length += text.length;
    unweighed.push(text);
    // Most responses are too short to pass the limit, whatever their characters.
    if (length * ESCAPE_BYTES <= MAX_RESPONSE_TEXT) return text;
    for (const each of unweighed.splice(0)) bytes += sizeInJson(each);
    if (bytes <= MAX_RESPONSE_TEXT) return text;
    throw new Refusal("TOO_LARGE", "A response can hold at most 64 MiB of text. Ask for fewer items.");
  };
}

export function readContext(db: Reader, actor: Actor): ReadContext {
  return { db, actor, metered: textMeter() };
}
