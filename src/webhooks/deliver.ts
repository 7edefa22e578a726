import type { Outside, Writer } from "../engine/capabilities.ts";
import { handles } from "../engine/queue/kinds.ts";
import { type Webhook, webhookById } from "./endpoints.ts";
import { type Delivery, disable, dueDelivery, pause, recordAttempt, WEBHOOK, wake } from "./outbox.ts";
import type { Answer } from "./post.ts";
import { FAILURES_TO_DISABLE, pauseMs, requestedWaitMs, retryDelayMs } from "./retries.ts";
import { send } from "./send.ts";

const TIMEOUT_MS = 15_000;
/** A job starts no attempt after this long, and goes to the back of the queue. */
const TURN_MS = 1000;

function settle(tx: Writer, called: Webhook, delivery: Delivery, answer: Answer): void {
  const webhook = webhookById(tx, called.id);
  if (!webhook) return;
  if (answer.error === null) {
    recordAttempt(tx, delivery.id, answer);
    if (webhook.failures > 0) pause(tx, webhook.id, 0, 0);
    return;
  }
  // The failure of a URL that has since been replaced says nothing about the new one.
  if (webhook.url !== called.url) return;

  const now = Date.now();
  const failures = webhook.failures + 1;
  const asked = requestedWaitMs(answer.retryAfter, now);
  const delay = webhook.disabled ? undefined : retryDelayMs(delivery.attempts + 1);
  recordAttempt(tx, delivery.id, answer, delay && now + Math.max(delay, asked));
  pause(tx, webhook.id, failures, now + Math.max(pauseMs(failures), asked));
  if (answer.status === 410) disable(tx, webhook.id, "The endpoint answered 410 Gone.");
  else if (failures >= FAILURES_TO_DISABLE) {
    disable(tx, webhook.id, `The endpoint failed ${failures} times in a row.`);
  }
}

/** False if there was nothing to send yet. */
async function attemptNext(tenant: Outside, id: number): Promise<boolean> {
  const { webhook, delivery } = tenant.read((db) => ({
    webhook: webhookById(db, id),
    delivery: dueDelivery(db, id),
  }));
  if (!webhook || !delivery || webhook.resumeAt > Date.now()) return false;
  const answer = await send(webhook, delivery, { timeoutMs: TIMEOUT_MS, signal: tenant.signal });
  await tenant.write((tx) => settle(tx, webhook, delivery, answer));
  return true;
}

/** An endpoint's failure belongs to the delivery, not to the job, which ends by arranging the next one. */
export const deliverJob = handles(WEBHOOK, async (tenant, { webhook }, { advance }) => {
  const end = Date.now() + TURN_MS;
  while (Date.now() < end && (await attemptNext(tenant, webhook))) await advance();
  await tenant.write((tx) => wake(tx, webhook));
});
