import { join } from "node:path";
import type { Reader, Writer } from "../../src/engine/capabilities.ts";
import { openConnection } from "../../src/engine/storage/connection.ts";
import { migrate } from "../../src/engine/storage/format.ts";
import { commitAlone } from "../../src/engine/storage/group.ts";
import { inSnapshot } from "../../src/engine/storage/handle.ts";
import { unhurried } from "../../src/engine/trace.ts";
import { packageFiles } from "../../src/package-files.ts";
import { scratch } from "./scratch.ts";

/** A migrated tenant file with the engine's own transactions, used synchronously on this thread. */
export function openTestTenant(migrations = packageFiles("migrations")) {
  const file = join(scratch(), "tenant.db");
  const connection = openConnection(file, "writer", { create: true });
  migrate(connection, migrations);
  const budget = unhurried();
  const topics: string[] = [];
  return {
    file,
    db: connection.db,
    trace: budget.trace,
    topics,
    read: <T>(look: (db: Reader) => T) => inSnapshot(connection, budget, look),
    write: <T>(change: (tx: Writer) => T) =>
      commitAlone(connection, budget, change, (announced) => topics.push(...announced)),
    upgrade: () => migrate(connection, packageFiles("migrations")),
    close: () => void connection.db.close(),
  };
}
