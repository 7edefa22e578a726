import { type Actor, mayReadAt, requireRole } from "../access/actor.ts";
import { readable, type Sight } from "../access/readable.ts";
import type { Change } from "../changes/record.ts";
import type { Reader } from "../engine/capabilities.ts";
import { inTime, type Query, query } from "../engine/sql.ts";
import { fromTop, type KeyRange, rangeOf } from "../files/paths.ts";

type Params = Sight & KeyRange & { before: number; limit: number };

// A note that has been erased, or an attachment that is no longer kept, has no row in these tables and so no changes.
function changesWhere(condition: string): Query<Params, Change & { lastPath: string }> {
  return query(`
    SELECT c.id, c.at, c.action, c.file, c.kind, c.path, c.old_path AS oldPath, c.version, c.author,
      coalesce(f.path, t.path, o.path) AS lastPath
    FROM changes c LEFT JOIN files f ON f.id = c.file LEFT JOIN trash t ON t.id = c.file
      LEFT JOIN former_attachments o ON o.id = (SELECT max(id) FROM former_attachments WHERE file = c.file) AND f.id IS NULL
    WHERE c.id < @before AND ${inTime("c.id")} AND ${condition}
      AND (f.id IS NOT NULL AND ${readable("f")} OR t.id IS NOT NULL AND ${readable("t")}
        OR o.id IS NOT NULL AND ${readable("o")})
    ORDER BY c.id DESC LIMIT @limit + 0`);
}

const selectAll = changesWhere("true");
// An index of changes by file would spare this the walk, but would cost every save another page.
const selectInFolder = changesWhere(`c.file IN (
  SELECT id FROM files WHERE key >= @low AND key < @high
  UNION ALL SELECT id FROM trash WHERE key >= @low AND key < @high
  UNION ALL SELECT file FROM former_attachments WHERE key >= @low AND key < @high)`);

/**
 * Newest first, for the files that are now in a folder, or were deleted from it. Where the actor may not read
 * at a path that a file had, `path` is its present one and `oldPath` is null.
 */
export function listChanges(
  db: Reader,
  actor: Actor,
  folder: string,
  before: number,
  limit: number,
): Change[] {
  requireRole(actor, "viewer", "read recent changes");
  const range = rangeOf(fromTop(folder));
  return db
    .all(range.low === "" ? selectAll : selectInFolder, { ...actor.sight, ...range, before, limit })
    .map(({ lastPath, path, oldPath, ...change }) => ({
      ...change,
      path: path === lastPath || mayReadAt(db, actor, path) ? path : lastPath,
      oldPath: oldPath !== null && mayReadAt(db, actor, oldPath) ? oldPath : null,
    }));
}
