import { STATUS_CODES } from "node:http";
import { html } from "hono/html";
import { documentOf, PAGE_HEADERS } from "./layout.ts";

export function errorPage(status: number, message: string, headers: Record<string, string>): Response {
  const title = (STATUS_CODES[status] ?? "Error").replace(/ .*/, (rest) => rest.toLowerCase());
  const body = documentOf(
    `${title} · Carrel`,
    [],
    undefined,
    html`<header class="bar"><a class="site" href="/">Carrel</a></header><main class="narrow"><h1>${title}</h1><p>${message}</p><p class="row">${(status >= 500 || status === 429) && html`<a class="button primary" href="">Try again</a>`}<a class="button" href="/">Go to the home page</a></p></main>`,
  );
  return new Response(body, { status, headers: { ...PAGE_HEADERS, ...headers } });
}
