import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import type { LookupFunction } from "node:net";
import type { CustomFetchOptions } from "openid-client";
import { Refusal } from "../../engine/errors.ts";
import { literalIn, mayDial } from "../../webhooks/addresses.ts";
import { allowedRanges } from "../../webhooks/allowed.ts";

const MAX_ANSWER = 1024 * 1024;

/** Plain HTTP is only for private addresses, which the operator has vouched for. */
async function addressesFor(url: URL): Promise<LookupAddress[]> {
  const found = await lookup(literalIn(url) ?? url.hostname, { all: true });
  const allowed = found.filter(({ address }) => mayDial(address, allowedRanges()));
  if (allowed.length === 0)
    throw new Refusal(
      "BAD_INPUT",
      "it is not at a public address. The operator can allow it with --webhook-allow",
    );
  if (url.protocol !== "https:" && allowed.some(({ address }) => mayDial(address, [])))
    throw new Refusal("BAD_INPUT", "a public address needs https");
  return allowed;
}

async function textOf(answer: IncomingMessage): Promise<string> {
  let text = "";
  for await (const piece of answer.setEncoding("utf8")) {
    text += piece;
    if (text.length > MAX_ANSWER) throw new Refusal("BAD_INPUT", "its answer is over 1 MiB long");
  }
  return text;
}

/** `fetch` under the webhooks' address rules. It connects to the addresses that it checked, and follows no redirect. */
export async function guardedFetch(target: string, sending: CustomFetchOptions): Promise<Response> {
  const { method, headers, body, signal } = sending;
  const url = new URL(target);
  const addresses = await addressesFor(url);
  const pinned: LookupFunction = (_host, _options, done) => done(null, addresses);
  const options = { method, headers, signal, agent: false, lookup: pinned, autoSelectFamily: true };
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    (url.protocol === "https:" ? https : http)(url, options, resolve)
      .on("error", reject)
      .on("close", () => reject(new Error("the connection closed")))
      .end(body?.toString());
  });
  const text = await textOf(answer);
  const type = answer.headers["content-type"] ?? "";
  return new Response(text || null, { status: answer.statusCode, headers: { "content-type": type } });
}
