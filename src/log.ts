import pino from "pino";
import { logTo } from "./engine/log.ts";
import type { Settings } from "./settings.ts";

const FLUSH_MS = 100;
const BATCH_LENGTH = 32 * 1024;
const LAST_LINES_MS = 5000;

let destination: ReturnType<typeof pino.destination> | undefined;
let batch = "";

function flush(): void {
  if (batch !== "") destination?.write(batch);
  batch = "";
}

/** Adds a finished line. Lines are joined here, since the destination measures its whole buffer at each write. */
export function writeLine(line: string): void {
  if (batch === "") setTimeout(flush, FLUSH_MS).unref();
  batch += line;
  if (batch.length >= BATCH_LENGTH) flush();
}

/** Lines that nobody reads would keep the process alive for ever. */
function exitSoon(): void {
  setTimeout(() => {
    destination?.destroy();
    destination = undefined;
    process.exit();
  }, LAST_LINES_MS).unref();
}

/**
 * JSON lines on standard error, written in batches off the HTTP thread. If nobody reads them, they are dropped.
 * Call the result once everything else has stopped.
 */
export function startLog(level: Settings["logLevel"]): () => void {
  destination = pino.destination({ fd: 2, sync: false, maxLength: 8 * 1024 * 1024 });
  // A full disk under the log must not stop the server.
  destination.on("error", () => {});
  process.on("beforeExit", flush).prependListener("exit", flush);
  const logger = pino(
    { level, base: null, formatters: { level: (label) => ({ level: label }) } },
    { write: writeLine },
  );
  logTo((severity, message, fields) => logger[severity](fields, message));
  return exitSoon;
}
