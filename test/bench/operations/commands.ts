import { rm } from "node:fs/promises";
import { join } from "node:path";
import { serve } from "../harness/carrel.ts";
import { scratch } from "../harness/resources.ts";
import { once, type Scenario } from "./client.ts";
import { writeFiles } from "./place.ts";

const looking: Scenario = async (c) => {
  await c.command("status", ["--json"], '"conditions": []');
  await c.command("config", [], c.place.wiki.data);
  await c.command("stats", [], "saveNote");
  await c.command("schema", [], "type Query");
  await c.command("limits set", ["write-queue", "64"], "64");
  await c.command("limits list", [], "write-queue");
  await c.command("limits unset", ["write-queue"], "write-queue");
};

const admitting: Scenario = async (c, turn) => {
  await c.command("user add", [`user-${turn}`, "--role", "viewer"], "/reset#");
  await c.command("user reset", [`user-${turn}`], "/reset#");
  await c.command("user list", [], `user-${turn}`);
  await c.command("token create", ["--role", "viewer", "--name", "Newest"], "");
  const { id } = JSON.parse(await c.command("token list", ["--json"], "Newest")).at(-1);
  await c.command("token revoke", [String(id)], "Revoked");
};

const holdingJobs: Scenario = async (c) => {
  await c.command("jobs pause", [], "paused");
  await c.command("cron list", [], "optimize");
  const id = (await c.command("cron run", ["optimize"], "QUEUED")).replace(/\D/g, "");
  await c.command("jobs retry", [id], "QUEUED");
  await c.command("jobs cancel", [id], "CANCELLED");
  await c.command("jobs list", [], id);
  await c.command("jobs status", [], "true");
  await c.command("jobs resume", [], "running");
};

const changingTenants: Scenario = async (c, turn) => {
  const { tenant } = c.place;
  await c.command("tenant create", [`new-${turn}`], "Created");
  await c.command("tenant list", [], tenant);
  await c.command("tenant rename", [tenant, "renamed"], "Renamed");
  await c.command("tenant rename", ["renamed", tenant], "Renamed");
  await c.command("tenant suspend", [tenant], "Suspended");
  await c.command("tenant resume", [tenant], "Resumed");
  await c.command("tenant freeze", [tenant], "Froze");
  await c.command("tenant resume", [tenant], "Resumed");
  await c.command("tenant quota", [tenant, "100GB"], "quota of");
  await c.command("tenant domain add", [tenant, "wiki.example"], "also served");
  await c.command("tenant domain remove", [tenant, "wiki.example"], "no longer");
};

const copying: Scenario = async (c) => {
  const file = join(scratch(), "copy.db");
  await c.command("backup", [file], "Wrote");
  await c.command("tenant adopt", [file, "--as", "copy"], "Adopted");
  await rm(file);
  await c.command("tenant delete", ["copy"], "Deleted");
  await c.command("tenant undelete", ["copy"], "Brought back");
  await c.command("tenant delete", ["copy"], "Deleted");
  await c.command("tenant erase", ["copy"], "Erased");
};

const importingOne: Scenario = async (c, turn) => {
  const folder = scratch();
  await writeFiles(folder, [[`Imported ${turn}.md`, "A [[Home]] link."]]);
  await c.as("one note").command("import", [folder], "1 new");
};

const checking: Scenario = (c) => c.command("doctor", [], c.place.tenant);

const exportingAll = once((c) =>
  c.as("as a zip").command("export", [join(scratch(), "all.zip")], "Exported"),
);

/** It leaves a server with a replica running, which would slow other scenarios down. */
export const restoring = once(async (c) => {
  const { place } = c;
  await place.side.child.stop();
  place.side = { ...(await serve(place.wiki, "--replica", `file://${scratch()}`)), token: place.wiki.admin };
  await c.untimed.command("tenant freeze", [place.tenant], "The replica has all of it");
  await c.untimed.command("tenant resume", [place.tenant], "Resumed");
  await c.command("drill", [], "the same content");
  await c.command("restore", ["--as", "restored"], "Restored");
});

export const commands = {
  looking,
  admitting,
  holdingJobs,
  changingTenants,
  copying,
  importingOne,
  checking,
  exportingAll,
};
