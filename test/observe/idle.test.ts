import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { startServer } from "../support/server.ts";

/** How many times the threads of a process have gone to sleep. */
function wakeUps(pid: number) {
  return readdirSync(`/proc/${pid}/task`)
    .map((thread) => readFileSync(`/proc/${pid}/task/${thread}/status`, "utf8"))
    .reduce((sum, status) => sum + Number(/^voluntary_ctxt_switches:\s+(\d+)/m.exec(status)[1]), 0);
}

it.skipIf(process.platform !== "linux")("an idle server sleeps, with its metrics on", async () => {
  const { child, wiki } = await startServer({
    args: ["--idle-close", "0.2", "--operator-port", "0"],
    env: { CARREL_OPERATOR_TOKEN: "secret" },
  });
  await (await wiki({ "A.md": "" })).note("A.md");
  async function inTwoSeconds() {
    const before = wakeUps(child.pid);
    await sleep(2000);
    return wakeUps(child.pid) - before;
  }
  await expect.poll(inTwoSeconds, { timeout: 50_000 }).toBeLessThan(6);
});
