import { html } from "hono/html";
import type { Actor } from "../access/actor.ts";
import { authenticate, type Credential } from "../access/authenticate.ts";
import { topic } from "../changes/topics.ts";
import type { Reader } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { siteName } from "../site/site.ts";
import { adminRoutes } from "./admin/views.ts";
import { type Encoded, type Encoding, encode } from "./encoding.ts";
import { framed } from "./frame.ts";
import { INLINE_STYLE_HEADERS } from "./layout.ts";
import type { Cacheable } from "./page-cache.ts";
import { type Listing, listingAt } from "./publishing/listings.ts";
import { previewTags } from "./publishing/summary.ts";
import { graphRoute } from "./views/graph.ts";
import { notFoundView } from "./views/missing.ts";
import { homeRoute, wikiRoute } from "./views/note.ts";
import { recentRoute } from "./views/recent.ts";
import { searchRoute } from "./views/search.ts";
import { tagsRoute } from "./views/tags.ts";
import { type Route, redirect, signInUrl, type View } from "./views/view.ts";
import { writingRoutes } from "./writing/views.ts";

export interface PageRequest {
  /** The request's path and query. */
  target: string;
  origin: string;
  encoding: Encoding;
  credential: Credential;
}

export interface RenderedPage extends Pick<Cacheable, "topics">, Encoded {
  status: number;
  /** Those that differ from `PAGE_HEADERS`. The HTTP thread adds the rest, so that cached pages share their text. */
  ownHeaders: Record<string, string>;
  /** The id of the note that it shows. */
  viewed?: number | undefined;
}

type Answer = Omit<RenderedPage, keyof Encoded> & { text: string };

const routes = new Map<string, Route>(
  Object.entries({
    "": homeRoute,
    wiki: wikiRoute,
    search: searchRoute,
    tags: tagsRoute,
    recent: recentRoute,
    graph: graphRoute,
    ...writingRoutes,
    ...adminRoutes,
  }),
);

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    throw new Refusal("BAD_INPUT", "The address has a broken percent escape.");
  }
}

function viewAt(db: Reader, actor: Actor, url: URL): View {
  const [, section = "", ...rest] = decoded(url.pathname).split("/");
  try {
    return (
      routes.get(section)?.(db, actor, rest.join("/"), url.searchParams) ??
      notFoundView(db, actor, url.pathname)
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "UNAUTHENTICATED") return redirect(signInUrl(url.pathname + url.search));
    if (error.code !== "FORBIDDEN") throw error;
    return { status: 403, title: "Not allowed", content: html`<h1>Not allowed</h1><p>${error.message}</p>` };
  }
}

function pageAt(db: Reader, actor: Actor, url: URL): Answer {
  const site = siteName(db);
  const view = viewAt(db, actor, url);
  const preview = actor.role === null && view.note && previewTags(db, actor, view.note, site, url.origin);
  return {
    status: view.status ?? 200,
    ownHeaders: {
      ...(view.inlineStyles && INLINE_STYLE_HEADERS),
      ...(view.location && { location: view.location }),
    },
    text: framed(site, actor, url, { ...view, head: html`${view.head}${preview}` }),
    topics: view.topics,
    viewed: view.note?.id,
  };
}

function answerWith(listing: Listing): Answer {
  const ownHeaders = { "content-type": listing.type };
  return { status: 200, ownHeaders, text: listing.text, topics: [topic.changes] };
}

/** The read task for a page: it comes back compressed, with its headers and what it depends on. */
export function renderPage(db: Reader, { target, origin, encoding, credential }: PageRequest): RenderedPage {
  const actor = authenticate(db, credential);
  const url = new URL(target, origin);
  const listing = listingAt(db, actor, url);
  const { status, ownHeaders, text, topics, viewed } = listing ? answerWith(listing) : pageAt(db, actor, url);
  const { body, etag } = encode(text, encoding);
  return { status, ownHeaders, body, etag, topics: topics && [topic.access, ...topics], viewed };
}
