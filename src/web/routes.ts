import { setImmediate } from "node:timers/promises";
import { Hono } from "hono";
import { originOf } from "../http/browser.ts";
import type { TenantContext, TenantEnv } from "../http/context.ts";
import { credentialOf } from "../http/headers.ts";
import { hostOf, isHttps } from "../http/proxies.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import { assetRoutes } from "./asset-routes.ts";
import { chooseEncoding, type Encoding } from "./encoding.ts";
import { PAGE_HEADERS } from "./layout.ts";
import { PageCache } from "./page-cache.ts";
import { PAGE_PATHS } from "./page-paths.ts";
import type { RenderedPage } from "./pages.ts";

let turn: Promise<void> | undefined;

/** Answers that leave together wake the proxy or client once, which costs more than building one. */
function endOfTurn(): Promise<void> {
  turn ??= setImmediate().then(() => {
    turn = undefined;
  });
  return turn;
}

/** A page as it is kept and sent. */
interface FinishedPage extends Omit<RenderedPage, "ownHeaders"> {
  headers: Record<string, string>;
}

function finished(page: RenderedPage, encoding: Encoding, personal: boolean): FinishedPage {
  const { status, ownHeaders, etag, topics, viewed } = page;
  const headers = {
    ...PAGE_HEADERS,
    ...ownHeaders,
    etag,
    vary: "Accept-Encoding, Authorization, Cookie",
    "cache-control": personal ? "private, no-cache" : "no-cache",
    ...(encoding !== "identity" && { "content-encoding": encoding }),
  };
  // A socket would wrap any other array in a Buffer each time.
  return { status, headers, body: Buffer.from(page.body.buffer), etag, topics, viewed };
}

function send(c: TenantContext, { status, headers, body, etag, viewed }: FinishedPage): Response {
  c.env.viewed = viewed;
  const fresh = status === 200 && c.env.incoming.headers["if-none-match"]?.includes(etag);
  return fresh ? new Response(null, { status: 304, headers }) : new Response(body, { status, headers });
}

export function webRoutes(engine: CarrelEngine, cacheBytes: number): Hono<TenantEnv> {
  const cache = new PageCache<FinishedPage>(cacheBytes);
  engine.listen(cache);

  function page(c: TenantContext): Response | Promise<Response> {
    const { tenant, trace, incoming, settings } = c.env;
    const target = incoming.url ?? "/";
    const encoding = chooseEncoding(incoming.headers["accept-encoding"]);
    const credential = credentialOf(c);
    const render = (): Promise<FinishedPage> =>
      engine
        .read(tenant, "page", { target, origin: originOf(c), encoding, credential }, trace)
        .then((rendered) => finished(rendered, encoding, credential !== null));
    c.env.operation = "page";
    // A public page names its own address, so each host name has its own copy.
    const name = `${encoding} ${isHttps(settings, incoming)} ${target} ${hostOf(settings, incoming)}`;
    const shared = credential === null && trace.canaries?.pageCache !== false;
    const found = shared ? cache.get(tenant.id, name, render) : render();
    return found instanceof Promise
      ? found.then((rendered) => send(c, rendered))
      : endOfTurn().then(() => send(c, found));
  }

  return new Hono<TenantEnv>().route("/", assetRoutes).on("GET", PAGE_PATHS, page);
}
