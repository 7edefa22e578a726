import { randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import { newTrace, type RequestTrace } from "../engine/trace.ts";
import { writeLine } from "../log.ts";
import { addRequest, kindOf, newCosts } from "../observe/costs.ts";
import { observerOf } from "../observe/observer.ts";
import { type Answered, logsRequests, requestLine, serverTiming } from "../observe/request-log.ts";
import { raise } from "../observe/tally.ts";
import type { Settings } from "../settings.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import type { TenantEnv } from "./context.ts";
import { forwarded } from "./proxies.ts";

const OPERATION_LENGTH = 100;

const ID_LENGTH = 32;

let unusedIds = "";

/** Cut from a stock of them. `randomUUID` joins twenty strings, which the log would have to flatten. */
function newId(): string {
  unusedIds = unusedIds.slice(ID_LENGTH) || randomBytes(128 * ID_LENGTH).toString("hex");
  return unusedIds.slice(0, ID_LENGTH);
}

/** A trusted proxy's id is kept, so that its log and ours can be joined. */
export function traceFor(settings: Settings, incoming: IncomingMessage): RequestTrace {
  const trace: RequestTrace = newTrace();
  const [given] = forwarded(settings, incoming, "x-request-id");
  trace.request = given !== undefined && /^[\w.:-]{1,64}$/.test(given) ? given : newId();
  return trace;
}

/** What is known of a request when its answer is ready. It has no tenant if none was found. */
export type Exchange = HttpBindings &
  Pick<TenantEnv["Bindings"], "trace" | "operation" | "viewed"> &
  Partial<Pick<TenantEnv["Bindings"], "tenant">>;

/** Reports a request's work in its headers, the log, the tenant's counts and the metrics. It runs on every request. */
export function requestReporter(
  engine: CarrelEngine,
  settings: Settings,
): (exchange: Exchange, status: number, ms: number) => void {
  const { tallies, totals } = observerOf(engine);
  const logged = logsRequests(settings);

  function addToTotals(answered: Answered): void {
    const kind = kindOf(answered.operation);
    let total = totals.get(kind);
    if (!total) {
      total = { costs: newCosts(), byStatus: new Map() };
      totals.set(kind, total);
    }
    addRequest(total.costs, answered);
    raise(total.byStatus, answered.status);
  }

  return ({ incoming: { method }, outgoing, tenant, trace, operation = "other", viewed }, status, ms) => {
    const name = operation.slice(0, OPERATION_LENGTH);
    const answered: Answered = { tenant: tenant?.name, method, operation: name, status, ms, trace };
    const admin = trace.remarks?.admin === true;
    if ((admin || status >= 400) && !outgoing.headersSent) {
      outgoing.setHeader("x-request-id", String(trace.request));
      if (admin) outgoing.setHeader("server-timing", serverTiming(answered));
    }
    if (trace.canaries?.requestLog ?? logged) writeLine(requestLine(answered));
    if (tenant && trace.canaries?.counts !== false)
      tallies.count(tenant, answered, method === "GET" ? viewed : undefined);
    if (settings.operatorPort !== undefined) addToTotals(answered);
  };
}
