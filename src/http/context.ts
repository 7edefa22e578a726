import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { Tenant } from "../engine/tenants/catalog.ts";
import type { RequestTrace } from "../engine/trace.ts";
import type { Settings } from "../settings.ts";
import type { CarrelEngine } from "../tasks/engine.ts";

/** What a handler knows about its request. The router has found the tenant before any handler runs. */
export interface TenantEnv {
  Bindings: HttpBindings & {
    engine: CarrelEngine;
    settings: Settings;
    tenant: Tenant;
    /** Decoded as Hono would, so that the tenant and the route are chosen by the same text. */
    path: string;
    trace: RequestTrace;
    /** Fires when the server begins to stop. */
    stopping: AbortSignal;
    /**
     * For the log and the statistics: a fixed word such as `query` or `page`, which metrics use as a label, and
     * perhaps a space and a name that the caller chose.
     */
    operation: string | undefined;
    /** The note that this request shows as a page, for the count of views. */
    viewed?: number | undefined;
  };
}

export type TenantContext = Context<TenantEnv>;
