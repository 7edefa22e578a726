import { html, raw } from "hono/html";
import { assetTags } from "./assets.ts";

/** Markup in which every interpolated text has been escaped. */
export type Html = ReturnType<typeof html>;

const POLICY =
  "default-src 'self'; img-src * data: blob:; media-src *; frame-src 'self' https:; style-src-attr 'unsafe-inline'; " +
  "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

const ICON =
  "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 8 8'><rect width='8' height='8' rx='2' fill='teal'/><path d='M6 2.5H2.5v3H6' fill='none' stroke='white'/></svg>".replaceAll(
    "<",
    "%3C",
  );

export const PAGE_HEADERS = {
  "content-type": "text/html; charset=utf-8",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "content-security-policy": POLICY,
};

export const INLINE_STYLE_HEADERS = {
  "content-security-policy": `${POLICY}; style-src-elem 'self' 'unsafe-inline'`,
};

/** A whole HTML document. The `page` entry, with the base styles, is always loaded. */
export function documentOf(title: string, scripts: string[], head: Html | undefined, body: Html): string {
  return String(
    html`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><title>${title}</title><link rel="icon" href="${raw(ICON)}">${raw(assetTags(["page", ...scripts]))}${head}</head><body>${body}</body></html>`,
  );
}
