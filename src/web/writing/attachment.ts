import { html } from "hono/html";
import { type Actor, mayWriteAt, requireRole } from "../../access/actor.ts";
import { type FormerAttachment, KEPT_MS, listFormer, mayRestore } from "../../attachments/former.ts";
import { mediaTypeOf } from "../../attachments/media-type.ts";
import { findAttachment } from "../../attachments/read.ts";
import type { Reader } from "../../engine/capabilities.ts";
import { type FileRow, findMoved } from "../../files/files.ts";
import { nameOf } from "../../files/paths.ts";
import { urlOf } from "../../files/urls.ts";
import { shareButton } from "../admin/views.ts";
import { byteSize } from "../byte-size.ts";
import type { Html } from "../layout.ts";
import { attachmentPageUrl } from "../page-paths.ts";
import { backlinkList } from "../views/backlinks.ts";
import { breadcrumbs, moment, numberIn, pagedList, type Route, redirect } from "../views/view.ts";
import { actionButton, moreActions } from "./buttons.ts";

const LISTED = 20;

/** A version that can be brought back, in the trash or on its file's page. */
export function formerRow(db: Reader, actor: Actor, former: FormerAttachment, title: string): Html {
  const { deleted, author, at, size } = former;
  const restore = mayRestore(db, actor, former) && actionButton("restore-attachment", "Restore", former);
  return html`<li><div><bdi class="title">${title}</bdi><small class="hint">${deleted ? "Deleted" : "Replaced"} by <bdi>${author}</bdi>, ${moment(at)} · ${byteSize(size)} · Kept until ${moment(at + KEPT_MS)}</small></div><div class="actions">${restore}</div></li>`;
}

function earlierVersions(db: Reader, actor: Actor, file: FileRow, before: number): Html | false {
  const versions = listFormer(db, actor, file.path, { before, limit: LISTED + 1 });
  const row = (former: FormerAttachment): Html =>
    formerRow(db, actor, former, former.deleted ? "Another file of this name" : `Version ${former.version}`);
  return (
    versions.length > 0 &&
    html`<h2>Earlier versions</h2>${pagedList(versions, LISTED, row, ({ id }) => ({ before: String(id) }), "items")}`
  );
}

/** What members see about an attachment: what it is, which notes use it, and what can be done to it. */
export const attachmentRoute: Route = (db, actor, path, params) => {
  requireRole(actor, "viewer", "see an attachment's details");
  const file = findAttachment(db, actor, path);
  if (!file) {
    const moved = findMoved(db, actor, path);
    return moved?.kind === "attachment" ? redirect(attachmentPageUrl(moved.path)) : undefined;
  }
  const [name, url, type] = [nameOf(file.path), urlOf(file), mediaTypeOf(file.path)];
  const writable = mayWriteAt(db, actor, file.path);
  const sharing = shareButton(db, actor, file.path);
  const menu = moreActions(file, {
    "move-attachment": "Rename or move…",
    "delete-attachment": "Delete…",
  });
  const picture = type.startsWith("image/") && html`<p><img class="attached" src="${url}" alt="${name}"></p>`;
  const before = numberIn(params, "before") ?? Number.MAX_SAFE_INTEGER;
  const uses =
    backlinkList(db, actor, file, params.get("after") ?? "") ||
    html`<p class="empty">No note that you may read uses this file.</p>`;
  return {
    title: name,
    place: file.path,
    scripts: ["writing", ...(sharing.scripts ?? [])],
    content: html`<div class="page-head">${breadcrumbs(file.path)}<div class="actions">${sharing.actions}<a class="button primary" href="${url}">Open</a>${writable && menu}</div></div><h1><bdi>${name}</bdi></h1><div class="about"><span>Updated ${moment(file.updatedAt)}</span><span>${byteSize(file.size)}</span><span>${type}</span></div>${picture}${writable && earlierVersions(db, actor, file, before)}${uses}`,
  };
};
