import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "./engine/errors.ts";
import { log } from "./engine/log.ts";
import { type FolderLock, lockFolder } from "./engine/tenants/folder.ts";
import { originAt, recordAddress } from "./http/address.ts";
import { MAIN_TENANT } from "./http/tenant-router.ts";
import { startObserving } from "./observe/observer.ts";
import { eraseAfterGrace } from "./operator/grace.ts";
import { operatorOf } from "./operator/operator.ts";
import { offerOperator } from "./operator/socket.ts";
import { requireTenant } from "./operator/tenants.ts";
import type { Settings } from "./settings.ts";
import { type CarrelEngine, startEngine } from "./tasks/engine.ts";

const NO_BACKUP = "There is no backup. To keep one, start with --replica.";

/** Waits a moment, since a short command may be holding the folder. */
async function ownFolder(folder: string): Promise<FolderLock> {
  for (let tries = 0; tries < 20; tries++) {
    const lock = lockFolder(folder);
    if (lock) return lock;
    await sleep(50);
  }
  throw new Refusal("BUSY", `Another Carrel process is already using the data folder ${folder}.`);
}

/** Only a folder with no tenant at all gets one, so a mistyped name never creates a file. */
async function ensureTenant(engine: CarrelEngine, { tenant: only }: Settings): Promise<void> {
  if (engine.startedEmpty && engine.catalog.ids().length === 0) {
    const tenant = await engine.create(only ?? MAIN_TENANT);
    if (tenant.name === MAIN_TENANT) await engine.work(tenant, "seed", null);
  }
  if (only !== undefined) requireTenant(engine, only);
}

function addressLines(engine: CarrelEngine, { host, domain, tenant }: Settings, port: number): string {
  const local = `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
  if (tenant !== undefined) return `Carrel is serving the tenant ${tenant} at ${local}`;
  const main = engine.find(MAIN_TENANT) ? "the tenant main is there, and any other" : "each tenant is";
  return `Carrel is listening on ${local}\n  ${main} at http://NAME.${domain}:${port}`;
}

/** Prints the link that creates the first admin, if there is none. Other tenants get theirs from `user add`. */
async function offerSetup(engine: CarrelEngine, settings: Settings): Promise<void> {
  const tenant = engine.find(settings.tenant ?? MAIN_TENANT);
  if (!tenant) return;
  try {
    const link = await engine.work(tenant, "offerSetup", null);
    if (link)
      console.log(
        `To create the first admin, open this link. It works once:\n  ${originAt(settings, tenant.name)}${link}`,
      );
  } catch (error) {
    log("warn", "could not check for an admin", { tenant: tenant.name, error });
  }
}

/** Serves until SIGTERM or SIGINT, then finishes what is under way and closes every file. */
export async function runServer(settings: Settings): Promise<void> {
  const { operatorPort, operatorToken } = settings;
  if (operatorPort !== undefined && operatorToken === undefined) {
    throw new Refusal(
      "BAD_INPUT",
      "--operator-port needs a token. Set CARREL_OPERATOR_TOKEN to a long random secret.",
    );
  }
  const stopRequested = new Promise<string>((resolve) =>
    process.on("SIGTERM", resolve).on("SIGINT", resolve),
  );
  const closers: (() => unknown)[] = [];
  try {
    closers.push((await ownFolder(settings.data)).release);
    const { replica } = settings;
    const backup =
      replica === undefined
        ? undefined
        : await (await import("./backup/start.ts")).claimBackup(settings, replica);
    if (backup) closers.push(backup.close);
    // The threads start first, and load their code while this one loads its own.
    const engine = startEngine(settings, { background: true });
    closers.push(() => engine.stop());
    const [{ startHttp }, drills] = await Promise.all([
      import("./http/server.ts"),
      backup?.follow(engine),
      import("./log.ts").then(({ startLog }) => closers.unshift(startLog(settings.logLevel))),
    ]);
    closers.push(() => drills?.stop());
    closers.push(startObserving(engine));
    await ensureTenant(engine, settings);
    closers.push(eraseAfterGrace(engine, settings));
    closers.push((await offerOperator(settings.data, operatorOf(engine, settings))).close);
    if (operatorPort !== undefined && operatorToken !== undefined) {
      const { openOperatorPort } = await import("./operator/port.ts");
      const { port, close } = await openOperatorPort(engine, settings, operatorPort, operatorToken);
      closers.push(close);
      console.log(`The operator API is at ${settings.operatorHost}, port ${port}.`);
    }
    const http = await startHttp(engine, settings);
    closers.push(http.drain);
    console.log(`${addressLines(engine, settings, http.port)}\n${backup?.summary ?? NO_BACKUP}`);
    const listening = { ...settings, port: http.port };
    await Promise.all([recordAddress(listening), offerSetup(engine, listening)]);
    log("info", "stopping", {
      signal: await Promise.race([stopRequested, ...(backup ? [backup.lost] : [])]),
    });
  } finally {
    for (const close of closers.reverse()) await close();
  }
}
