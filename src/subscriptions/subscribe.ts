import { Refusal } from "../engine/errors.ts";
import type { Params } from "../graphql/yoga.ts";
import type { TenantContext } from "../http/context.ts";
import { credentialOf } from "../http/headers.ts";
import { Hub } from "./hub.ts";

/** In characters. The operation is kept for as long as the stream is open. */
const MAX_OPERATION = 10_000;

let hub: Hub | undefined;

function lengthOf({ query, variables }: Params): number {
  return query.length + JSON.stringify(variables).length - "{}".length;
}

/** Answers a validated subscription with its stream. The events bypass Yoga, which would encode each anew. */
export async function subscribe(c: TenantContext, params: Params): Promise<void> {
  const { engine, tenant, trace, stopping, incoming, outgoing } = c.env;
  if (!/text\/event-stream|\*\/\*/.test(incoming.headers.accept ?? "*/*")) {
    throw new Refusal(
      "BAD_INPUT",
      "A subscription is a stream: send the header `Accept: text/event-stream`.",
    );
  }
  const lastEventId = c.req.header("last-event-id") || null;
  const credential = credentialOf(c);
  const opening = await engine.read(tenant, "firstEvent", { params, credential, lastEventId }, trace);
  // What is kept has lost its cursor and comments, but gained indentation. Either form may meet the limit.
  if (Math.min(opening.next?.ask.params.length ?? 0, lengthOf(params)) > MAX_OPERATION) {
    throw new Refusal(
      "TOO_LARGE",
      `A subscription and its variables can be at most ${MAX_OPERATION} characters.`,
    );
  }
  if (stopping.aborted) throw new Refusal("UNAVAILABLE", "The server is stopping.");
  hub ??= new Hub(engine, stopping);
  // A client that has left meanwhile would never give its seat back.
  if (!outgoing.destroyed) hub.join(tenant, outgoing, opening);
}
