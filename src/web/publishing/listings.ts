import { html } from "hono/html";
import type { Actor } from "../../access/actor.ts";
import { anonymous } from "../../access/authenticate.ts";
import { levelIn, readable, type Sight } from "../../access/readable.ts";
import type { Reader } from "../../engine/capabilities.ts";
import { inTime, query } from "../../engine/sql.ts";
import { FILE_COLUMNS, type FileRow } from "../../files/files.ts";
import { urlOf } from "../../files/urls.ts";
import { siteName } from "../../site/site.ts";
import type { Html } from "../layout.ts";
import { lastUpdated } from "../views/recent.ts";
import { summaryOf } from "./summary.ts";

// What is public, for programs. Signing in adds nothing to them.

export interface Listing {
  type: string;
  text: string;
}

const FEED_ENTRIES = 30;
/** The notes of one part of the sitemap are those in a run of this many ids. */
const PART = 5000;

const PUBLIC_NOTES = `files f WHERE ${inTime("f.id")} AND f.kind = 'note' AND ${readable("f")}`;
const notesIn = (part: string): string =>
  `${PUBLIC_NOTES} AND f.id > ${part} * ${PART} AND f.id <= (${part} + 1) * ${PART}`;

// It reads each part only as far as its first public note. For an EXISTS, SQLite would index all the files.
const selectParts = query<Sight, { part: number }>(`
  WITH RECURSIVE parts (part) AS (
    SELECT 0 UNION ALL SELECT part + 1 FROM parts WHERE (part + 1) * ${PART} < (SELECT max(id) FROM files))
  SELECT part FROM parts WHERE (SELECT 1 FROM ${notesIn("part")} LIMIT 1) ORDER BY part`);
const selectPart = query<Sight & { part: number }, FileRow>(
  `SELECT ${FILE_COLUMNS} FROM ${notesIn("@part")}`,
);

function xml(type: string, root: Html): Listing {
  // XML has no way to write these characters, and one of them would spoil the whole file.
  const text = String(root).replace(/[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/gu, "");
  return {
    type: `application/${type}; charset=utf-8`,
    text: `<?xml version="1.0" encoding="utf-8"?>\n${text}`,
  };
}

function iso(at: number): string {
  return new Date(at).toISOString();
}

function sitemap(db: Reader, { sight }: Actor, { origin, searchParams }: URL): Listing {
  const asked = searchParams.get("part");
  const parts = asked === null ? db.all(selectParts, sight) : [{ part: Number(asked) || 0 }];
  const namespace = "http://www.sitemaps.org/schemas/sitemap/0.9";
  if (parts.length > 1) {
    const list = parts.map(
      ({ part }) => html`<sitemap><loc>${origin}/sitemap.xml?part=${part}</loc></sitemap>`,
    );
    return xml("xml", html`<sitemapindex xmlns="${namespace}">${list}</sitemapindex>`);
  }
  const urls = parts
    .flatMap(({ part }) => db.all(selectPart, { ...sight, part }))
    .map(
      (note) => html`<url><loc>${origin}${urlOf(note)}</loc><lastmod>${iso(note.updatedAt)}</lastmod></url>`,
    );
  return xml("xml", html`<urlset xmlns="${namespace}">${urls}</urlset>`);
}

function feed(db: Reader, reader: Actor, { origin }: URL): Listing {
  const notes = lastUpdated(db, reader, "", FEED_ENTRIES);
  const site = siteName(db);
  const entries = notes.map(
    (note) =>
      html`<entry><id>${origin}/feed.xml#${note.id}</id><title>${note.title}</title><link href="${origin}${urlOf(note)}"/><updated>${iso(note.updatedAt)}</updated><summary>${summaryOf(db, note)}</summary></entry>`,
  );
  return xml(
    "atom+xml",
    html`<feed xmlns="http://www.w3.org/2005/Atom"><id>${origin}/feed.xml</id><title>${site}</title><author><name>${site}</name></author><link href="${origin}/"/><link rel="self" href="${origin}/feed.xml"/><updated>${iso(notes[0]?.updatedAt ?? 0)}</updated>${entries}</feed>`,
  );
}

function robots(_db: Reader, _reader: Actor, { origin }: URL): Listing {
  const closed = ["search", "graph", "share/", "sign-in"].map((path) => `Disallow: /${path}\n`).join("");
  return {
    type: "text/plain; charset=utf-8",
    text: `User-agent: *\n${closed}Sitemap: ${origin}/sitemap.xml\n`,
  };
}

const listings = new Map([
  ["/sitemap.xml", sitemap],
  ["/feed.xml", feed],
  ["/robots.txt", robots],
]);

/** Undefined if the address is not a listing's. */
export function listingAt(db: Reader, actor: Actor, url: URL): Listing | undefined {
  const list = listings.get(url.pathname);
  if (!list) return undefined;
  const anyone = anonymous(db);
  // A token that is limited to a folder sees less than anyone.
  const zones = (anyone.sight.zones as Uint8Array).map((level, index) =>
    Math.min(level, levelIn(actor.sight, index + 1)),
  );
  return list(db, { ...anyone, sight: { zones } }, url);
}
