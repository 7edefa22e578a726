import { Hono } from "hono";
import { Refusal } from "../engine/errors.ts";
import { graphqlEndpoint } from "../graphql/endpoint.ts";
import type { Settings } from "../settings.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import { webRoutes } from "../web/routes.ts";
import type { TenantEnv } from "./context.ts";
import { cors, TOKEN_PATHS } from "./cors.ts";
import { refreshDashboard } from "./dashboard-route.ts";
import { failureResponse } from "./failure.ts";
import { fileRoutes } from "./file-routes.ts";
import { signInRoutes } from "./sign-in-routes.ts";

/** The routes of a tenant. */
export function tenantApp(engine: CarrelEngine, settings: Settings): Hono<TenantEnv> {
  const app = new Hono<TenantEnv>({ getPath: (_, options) => options?.env?.path as string });
  // Only when it is asked for: Hono calls a route's sole handler directly.
  if (settings.corsOrigins.length > 0) app.on("ALL", TOKEN_PATHS, cors(settings.corsOrigins));
  return app
    .all("/graphql", graphqlEndpoint)
    .all("/t/:name/graphql", graphqlEndpoint)
    .on("ALL", ["/mcp", "/t/:name/mcp"], async (c) => (await import("../mcp/endpoint.ts")).mcpEndpoint(c))
    .post("/dashboard/refresh", refreshDashboard)
    .route("/", signInRoutes)
    .route("/", fileRoutes)
    .route("/", webRoutes(engine, settings.pageCache * 1024 * 1024))
    .notFound((c) =>
      failureResponse(new Refusal("NOT_FOUND", "There is nothing at this address."), c.req.header("accept")),
    )
    .onError((error, c) => failureResponse(error, c.req.header("accept")));
}
