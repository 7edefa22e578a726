import { Hono } from "hono";
import type { CarrelEngine } from "../tasks/engine.ts";
import { metricsResponse } from "./metrics.ts";
import { observerOf, statusOf } from "./observer.ts";

/** For the operator port. The status is 200 whatever it finds, so that nobody restarts a server because of it. */
export function observeRoutes(engine: CarrelEngine): Hono {
  return new Hono()
    .get("/status", async (c) => c.json(await statusOf(engine)))
    .get("/metrics", async () => metricsResponse(await statusOf(engine), observerOf(engine).totals));
}
