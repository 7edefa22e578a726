import { type startStandIn, TOKEN } from "../../telegram/stand-in.ts";
import { startReceiver } from "../../webhooks/receiver.ts";
import type { Scenario } from "./client.ts";
import { save } from "./notes.ts";
import { EXTRA } from "./place.ts";

const overseeing: Scenario = async (c, turn) => {
  await c.field("updateSite", { name: `Wiki ${turn}`, homePage: EXTRA }, "name");
  await c.field("site", {}, "name homePage");
  await c.untimed.field("updateSite", { homePage: "" }, "name");
  await c.route("POST /dashboard/refresh", { holds: "backup" });
  const storage = "storage { bytes notes noteBytes attachments attachmentBytes }";
  await c.field("dashboard", {}, `days { views edits } popularNotes { views note { path } } ${storage}`);
  await c.field("auditLog", {}, "nodes { action actor details }");
};

/** The queue is paused meanwhile, so that no job's work falls on later calls. */
const queueing: Scenario = async (c) => {
  await c.field("pauseQueue", { paused: true }, "paused");
  const job = await c.field("enqueueJob", { kind: "REINDEX" }, "id");
  await c.field("retryJob", job, "state");
  await c.field("cancelJob", job, "endedAt");
  await c.field("cancelJob", await c.field("runCron", { name: "optimize" }, "id"), "endedAt");
  await c.field("job", job, "kind state");
  await c.field("jobs", {}, "nodes { kind state }");
  await c.field("queue", {}, "paused queued running failed");
  await c.field("cronEntries", {}, "nodes { name runs { nodes { state } } }");
  await c.field("pauseQueue", { paused: false }, "queued");
};

function hooking(url: string): Scenario {
  return async (c) => {
    const { webhook } = await c.field("createWebhook", { input: { url } }, "webhook { id }");
    await c.field("updateWebhook", { ...webhook, input: { folder: "extras" } }, "folder");
    await c.field("rotateWebhookSecret", webhook, "secret");
    const { id: delivery } = await c.field("testWebhook", webhook, "id status");
    await c.field("redeliverWebhook", { delivery }, "state");
    await c.field(
      "scheduleWebhook",
      { name: "yearly", expression: "0 0 1 1 *", webhook: webhook.id },
      "name",
    );
    await c.field("deleteCron", { name: "yearly" });
    await c.field("webhook", webhook, "url deliveries { nodes { state } }");
    await c.field("webhooks", {}, "nodes { url enabled }");
    await c.field("deleteWebhook", webhook);
  };
}

type StandIn = Awaited<ReturnType<typeof startStandIn>>;

function posting(telegram: StandIn): Scenario {
  return async (c) => {
    await save(c.untimed, "Post.md", "---\ntelegram: true\n---\nNews.");
    await c.field("setTelegram", { input: { botToken: TOKEN, channel: telegram.addChat().name } }, "channel");
    await c.field("telegram", {}, "channel timeZone");
    await c.field("postToTelegram", { path: "Post.md" }, "state");
    await c.field("disconnectTelegram");
  };
}

export async function upkeep(telegram: StandIn): Promise<Record<string, Scenario>> {
  return { overseeing, queueing, hooking: hooking((await startReceiver()).url), posting: posting(telegram) };
}
