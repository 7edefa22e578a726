import { hasCode, query } from "../api.ts";
import { takeTurn } from "./turns.ts";

/** What has become of a note. */
export interface News {
  /** MISSING: it left its path while nobody was listening. */
  action: "CREATED" | "EDITED" | "MOVED" | "DELETED" | "RESTORED" | "REVEALED" | "HIDDEN" | "MISSING";
  path: string;
  /** Null if it is gone. */
  version: number | null;
  author: string | null;
}

interface Present {
  changeCursor: string;
  note: { id: string; revisions: { nodes: { version: number; author: string }[] } } | null;
}

const PRESENT =
  "query LiveStart($path: String!) { changeCursor note(path: $path) { id revisions(first: 1) { nodes { version author } } } }";
const FOLLOW =
  "subscription Live($after: String) { changes(after: $after, first: 1000) { nodes { fileId action path version author } } }";

/** Someone who only passes through a page costs the server no subscription. */
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

/** Tells the note's state on every connection, and then each change. Only a visible page listens. */
export function watchNote(id: string, firstPath: string, tell: (news: News) => void): void {
  let path = firstPath;
  let wait = FIRST_WAIT_MS;
  let connection = new AbortController();

  function reconnect(delay: number): void {
    connection.abort();
    connection = new AbortController();
    const { signal } = connection;
    if (document.hidden) return;
    setTimeout(() => {
      connect(signal).catch((error: unknown) => {
        if (!signal.aborted && !hasCode(error, "UNAUTHENTICATED")) backOff();
      });
    }, delay);
  }

  function resume(): void {
    reconnect(0);
  }

  function backOff(): void {
    reconnect(wait * (1 + Math.random()));
    wait = Math.min(wait * 2, LONGEST_WAIT_MS);
  }

  async function connect(signal: AbortSignal): Promise<void> {
    const { changeCursor: after, note } = await query<Present>(PRESENT, { path }, { signal });
    const newest = note?.id === id ? note.revisions.nodes[0] : undefined;
    tell({ action: newest ? "EDITED" : "MISSING", path, version: null, author: null, ...newest });

    const params = new URLSearchParams({ query: FOLLOW, variables: JSON.stringify({ after }) });
    const source = new EventSource(`/graphql?${params}`);
    signal.addEventListener("abort", () => source.close());
    takeTurn(signal, () => {
      connection.abort();
      addEventListener("focus", resume, { once: true });
    });
    // Also after the event that ends the subscription: the next query finds out why.
    source.addEventListener("error", backOff);
    source.addEventListener("next", (event) => {
      const nodes: (News & { fileId: string })[] | undefined = JSON.parse(event.data).data?.changes.nodes;
      if (nodes) wait = FIRST_WAIT_MS;
      const news = nodes?.findLast(({ fileId }) => fileId === id);
      if (!news) return;
      path = news.path;
      tell(news);
    });
  }

  document.addEventListener("visibilitychange", resume);
  reconnect(FIRST_WAIT_MS);
}
