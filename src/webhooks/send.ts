import { createHmac, randomBytes } from "node:crypto";
import { DAY_MS } from "../engine/queue/upkeep.ts";
import { allowedRanges } from "./allowed.ts";
import type { Webhook } from "./endpoints.ts";
import type { Answer } from "./post.ts";

const SECRET_PREFIX = "whsec_";

/** What is sent. It is the same on every attempt. */
export interface Message {
  messageId: string;
  type: string;
  body: string;
}

export function newSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString("base64");
}

export function newMessage(type: string, data: object, id = randomBytes(16).toString("hex")): Message {
  const body = JSON.stringify({ type, timestamp: new Date().toISOString(), data });
  return { messageId: `msg_${id}`, type, body };
}

/** For a day after a rotation the old secret signs too, so that the receiver can change over at leisure. */
function secretsOf({ secret, oldSecret, rotatedAt }: Webhook): string[] {
  return oldSecret && Date.now() < (rotatedAt ?? 0) + DAY_MS ? [secret, oldSecret] : [secret];
}

/** Makes one attempt, signed as Standard Webhooks lays down. */
export async function send(
  webhook: Webhook,
  { messageId, body }: Message,
  limits: { timeoutMs: number; signal: AbortSignal },
): Promise<Answer> {
  const { post } = await import("./post.ts");
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signatures = secretsOf(webhook).map((secret) => {
    const key = Buffer.from(secret.slice(SECRET_PREFIX.length), "base64");
    return `v1,${createHmac("sha256", key).update(`${messageId}.${timestamp}.${body}`).digest("base64")}`;
  });
  const headers = {
    "content-type": "application/json",
    "user-agent": "Carrel",
    "webhook-id": messageId,
    "webhook-timestamp": timestamp,
    "webhook-signature": signatures.join(" "),
  };
  return post({ url: webhook.url, headers, body, allowedRanges: allowedRanges(), ...limits });
}
