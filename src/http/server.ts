import type { Server } from "node:http";
import { createAdaptorServer, type HttpBindings } from "@hono/node-server";
import { getPath } from "hono/utils/url";
import type { Canaries } from "../engine/canaries.ts";
import { KnownCanaries } from "../observe/known-canaries.ts";
import type { Settings } from "../settings.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import { tenantApp } from "./app.ts";
import type { TenantEnv } from "./context.ts";
import { failureResponse } from "./failure.ts";
import { listen } from "./listen.ts";
import { hostOf } from "./proxies.ts";
import { type Exchange, requestReporter, traceFor } from "./report.ts";
import { tenantFor } from "./tenant-router.ts";

const PROBE = /^\/(healthz|readyz)(?:$|\?)/;

/** Node's own limit is five minutes, in which 100 MB needs 2.7 Mbit/s. This allows it 40 kbit/s. */
const LONGEST_UPLOAD_MS = 6 * 3_600_000;
/** A connection on which nothing moves is closed much sooner. */
const LONGEST_SILENCE_MS = 300_000;

export interface HttpServer {
  port: number;
  /** Takes no more requests, and resolves when those under way have been answered. */
  drain(): Promise<void>;
}

export async function startHttp(engine: CarrelEngine, settings: Settings): Promise<HttpServer> {
  const app = tenantApp(engine, settings);
  const canaries = new KnownCanaries(engine);
  const report = requestReporter(engine, settings);
  let draining = false;
  const stop = new AbortController();

  function respond(request: Request, { incoming, outgoing }: HttpBindings): Response | Promise<Response> {
    if (draining) outgoing.shouldKeepAlive = false;
    // Before any tenant, queue or log, so that neither load nor a broken tenant can fail them.
    const probe = PROBE.exec(incoming.url ?? "/")?.[1];
    if (probe === "readyz" && draining) return new Response("stopping\n", { status: 503 });
    if (probe) return new Response("ok\n");

    const started = performance.now();
    const trace = traceFor(settings, incoming);
    let exchange: Exchange | undefined;
    const reported = (response: Response): Response => {
      if (draining) outgoing.shouldKeepAlive = false;
      exchange ??= { incoming, outgoing, trace, operation: undefined };
      report(exchange, response.status, performance.now() - started);
      return response;
    };
    try {
      const path = getPath(request);
      const tenant = tenantFor(engine, settings, hostOf(settings, incoming), path);
      const env: TenantEnv["Bindings"] = {
        incoming,
        outgoing,
        engine,
        settings,
        tenant,
        path,
        trace,
        stopping: stop.signal,
        operation: undefined,
        viewed: undefined,
      };
      exchange = env;
      const serve = (own: Canaries): Response | Promise<Response> => {
        trace.canaries = own;
        return app.fetch(request, env);
      };
      const own = canaries.of(tenant);
      const response = own instanceof Promise ? own.then(serve) : serve(own);
      return response instanceof Promise ? response.then(reported) : reported(response);
    } catch (error) {
      return reported(failureResponse(error, incoming.headers.accept));
    }
  }

  const server = createAdaptorServer({
    fetch: (request, env) => respond(request, env as HttpBindings),
  }) as Server;
  // Longer than a proxy keeps its idle connections, so that the proxy is the one to close them.
  server.keepAliveTimeout = 125_000;
  server.requestTimeout = LONGEST_UPLOAD_MS;
  server.timeout = LONGEST_SILENCE_MS + settings.deadline * 1000;

  return {
    port: await listen(server, settings.host, settings.port, "--port"),
    async drain() {
      draining = true;
      stop.abort();
      // No operation outlives its deadline. What is left then is a slow client.
      const cutOff = setTimeout(() => server.closeAllConnections(), settings.deadline * 1000 + 1000);
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cutOff);
      clearInterval(sweep);
    },
  };
}
