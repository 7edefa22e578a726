import { existsSync } from "node:fs";
import { messageOf } from "../engine/errors.ts";
import type { Deletions } from "../sync/deletions.ts";
import { connect } from "../sync/http.ts";
import { syncPass } from "../sync/pass.ts";
import { type Outcome, openSession } from "../sync/session.ts";
import { keepSynced } from "../sync/watch.ts";
import { fail, printable } from "./command.ts";

export interface SyncOptions {
  url: URL;
  watch: boolean;
  dryRun: boolean;
  deletions?: Deletions;
}

const LABELS: Record<Outcome["action"], string> = {
  sent: "sent",
  received: "received",
  merged: "merged",
  conflict: "in conflict",
  "restored there": "restored in the wiki",
  "moved here": "moved in the folder",
  "moved there": "moved in the wiki",
  "deleted here": "deleted in the folder",
  "deleted there": "deleted in the wiki",
};

function lineFor({ action, path, to }: Outcome, left = 0): string {
  const arrow = action === "conflict" ? "; the folder's version is kept as" : " ->";
  return printable(
    `${LABELS[action]}: ${path}${to ? `${arrow} ${to}` : ""}${left > 0 ? `  (${left} to go)` : ""}`,
  );
}

/** The work of `carrel sync`, and all that it prints. */
export async function runSync(folder: string, token: string, options: SyncOptions): Promise<void> {
  const { url, dryRun, deletions } = options;
  const counts = new Map<string, number>();
  let said = "";
  /** Requests that run side by side meet the same trouble. */
  const notify = (message: string): void => {
    if (message !== said) console.error(printable(message));
    said = message;
  };
  const session = await openSession({
    folder,
    url: url.href,
    dryRun,
    notify,
    send: connect(url, token, (reason, ms) => ms >= 1000 && notify(`${reason} Trying again.`)),
    report(outcome, left) {
      const label = LABELS[outcome.action];
      counts.set(label, (counts.get(label) ?? 0) + 1);
      console.log(lineFor(outcome, dryRun ? 0 : left));
      said = "";
    },
  });

  let known: Map<string, string> | undefined;
  function conclude(skipped: Map<string, string>): void {
    for (const [path, reason] of skipped)
      if (known?.get(path) !== reason) console.log(printable(`skipped: ${path}: ${reason}`));
    if (!known) {
      if (skipped.size > 0) counts.set("skipped", skipped.size);
      const summary = [...counts].map(([label, count]) => `${count} ${label}`).join(", ") || "nothing to do";
      console.log(`${dryRun ? "Dry run, nothing was changed" : "Synced"}: ${summary}.`);
      if (options.watch) console.log("Watching for changes. Press Ctrl-C to stop.");
    }
    known = skipped;
  }

  if (options.watch) {
    // Sync can be cut off at any point, so there is nothing to finish.
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(0));
    await keepSynced(session, deletions, conclude).catch((error) => {
      fail(messageOf(error));
      process.exit();
    });
  }
  try {
    if (existsSync(folder)) session.tree.scan();
    const skipped = await syncPass(session, deletions);
    conclude(skipped);
    if (skipped.size > 0) process.exitCode = 2;
  } finally {
    session.state.close();
  }
}
