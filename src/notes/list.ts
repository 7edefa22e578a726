import type { Actor } from "../access/actor.ts";
import { readable, type Sight } from "../access/readable.ts";
import type { Reader } from "../engine/capabilities.ts";
import { inTime, query } from "../engine/sql.ts";
import { FILE_COLUMNS, type FileRow } from "../files/files.ts";
import { fold, fromTop, type KeyRange, rangeOf } from "../files/paths.ts";
import { tagName } from "../markdown/syntax/tags.ts";

export interface NoteFilter {
  /** Subfolders count. */
  folder?: string | null | undefined;
  /** Nested tags count: `a` finds `a/b`. */
  tag?: string | null | undefined;
}

export type Scope = Sight & KeyRange & { tag: string };
type Window = { after: string; limit: number };

/** A condition on a row of `tags`. */
export const HAS_TAG = "tag = @tag OR (tag >= @tag || '/' AND tag < @tag || '0')";
const IN_FOLDER = `${inTime("f.id")} AND f.kind = 'note' AND f.key < @high AND ${readable("f")}`;
const sources = {
  all: `files f WHERE ${IN_FOLDER}`,
  tagged: `(SELECT DISTINCT note FROM tags WHERE ${HAS_TAG}) t
    CROSS JOIN files f ON f.id = t.note WHERE ${IN_FOLDER}`,
};

function statementsFor(source: string) {
  return {
    page: query<Scope & Window, FileRow>(
      `SELECT ${FILE_COLUMNS} FROM ${source} AND f.key > max(@after, @low) ORDER BY f.key LIMIT @limit + 0`,
    ),
    count: query<Scope, { count: number }>(`SELECT count(*) AS count FROM ${source} AND f.key >= @low`),
  };
}

const all = statementsFor(sources.all);
const tagged = statementsFor(sources.tagged);

export function scopeOf(actor: Actor, { folder, tag }: NoteFilter): Scope {
  return { ...actor.sight, ...rangeOf(fromTop(folder ?? "")), tag: tagName(tag ?? "") };
}

/** In order of path. `after` is the last path of the page before. */
export function listNotes(
  db: Reader,
  actor: Actor,
  filter: NoteFilter,
  after: string,
  limit: number,
): FileRow[] {
  return db.all((filter.tag ? tagged : all).page, { ...scopeOf(actor, filter), after: fold(after), limit });
}

export function countNotes(db: Reader, actor: Actor, filter: NoteFilter): number {
  return db.one((filter.tag ? tagged : all).count, scopeOf(actor, filter)).count;
}
