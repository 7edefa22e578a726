import { html } from "hono/html";
import type { Actor } from "../../access/actor.ts";
import type { Change } from "../../changes/record.ts";
import { topic } from "../../changes/topics.ts";
import type { Reader } from "../../engine/capabilities.ts";
import { fileById } from "../../files/files.ts";
import { withoutMd } from "../../files/paths.ts";
import { noteUrlIn } from "../../files/urls.ts";
import { listChanges } from "../../history/recent.ts";
import { findNotes } from "../../properties/find.ts";
import type { Html } from "../layout.ts";
import { FEED_LINK } from "../publishing/summary.ts";
import { entry, moment, pagedList, type Route } from "./view.ts";

const LISTED = 50;
const NOTHING = html`<p class="empty">Notes appear here as they are written and changed.</p>`;

export function lastUpdated(
  db: Reader,
  actor: Actor,
  after: string,
  limit: number,
): ReturnType<typeof findNotes> {
  return findNotes(db, actor, { orderBy: { field: "UPDATED_AT", direction: "DESC" } }, after, limit);
}

/** For those who may not see history: no authors, and nothing that has gone. */
function updates(db: Reader, actor: Actor, after: string): Html {
  const notes = lastUpdated(db, actor, after, LISTED + 1);
  if (notes.length === 0) return NOTHING;
  return pagedList(
    notes,
    LISTED,
    (note) => entry(note, html`Updated ${moment(note.updatedAt)}`),
    ({ position }) => ({ after: position }),
  );
}

/** Whether two entries are the same person's edits of one file, which are listed as one. */
function isSameWork(a: Change, b: Change | undefined): boolean {
  return a.action === "EDITED" && b?.action === "EDITED" && a.file === b.file && a.author === b.author;
}

/** The query of the history page that shows the edit at `place`, with the earlier ones that are listed as one with it. */
function comparison(found: Change[], place: number): string {
  const newest = found[place] as Change;
  while (isSameWork(newest, found[place + 1])) place++;
  return `version=${newest.version}&from=${(found[place] as Change).version - 1}`;
}

function changes(db: Reader, actor: Actor, after: string): Html {
  const found = listChanges(db, actor, "", Number(after) || Number.MAX_SAFE_INTEGER, LISTED + 1);
  if (found.length === 0) return NOTHING;
  const show = (change: Change, place: number): Html => {
    if (isSameWork(change, found[place - 1])) return html``;
    const { action, author, at, file, path, oldPath } = change;
    const from = oldPath && html` from <bdi>${withoutMd(oldPath)}</bdi>`;
    const what = html`<bdi>${author}</bdi> ${action.toLowerCase()} it${from} · ${moment(at)}`;
    const now = fileById(db, actor, file);
    if (!now) return html`<li><s dir="auto">${withoutMd(path)}</s><p>${what}</p></li>`;
    const difference =
      action === "EDITED" &&
      now.kind === "note" &&
      html` · <a href="${noteUrlIn("history", now.path)}?${comparison(found, place)}">See the change</a>`;
    return entry(now, html`${what}${difference}`);
  };
  return pagedList(found, LISTED, show, ({ id }) => ({ after: String(id) }));
}

export const recentRoute: Route = (db, actor, _path, params) => {
  const list = (actor.role === null ? updates : changes)(db, actor, params.get("after") ?? "");
  return {
    title: "Recent changes",
    topics: [topic.changes],
    head: FEED_LINK,
    content: html`<div class="row spread titled"><h1>Recent changes</h1><a href="/feed.xml">Feed of public notes</a></div>${list}`,
  };
};
