import type { Actor } from "../access/actor.ts";
import { readable, type Sight } from "../access/readable.ts";
import type { Reader } from "../engine/capabilities.ts";
import { query } from "../engine/sql.ts";
import { tagName } from "../markdown/syntax/tags.ts";

export interface TagCount {
  name: string;
  count: number;
}

const selectTags = query<Sight & { prefix: string; after: string; limit: number }, TagCount>(`
  SELECT t.tag AS name, sum(t.notes) AS count FROM tag_counts t
  WHERE t.tag >= max(@prefix, @after) AND t.tag <> @after AND t.tag < @prefix || char(0x10FFFF) AND ${readable("t")}
  GROUP BY t.tag ORDER BY t.tag LIMIT @limit + 0`);

export function listTags(db: Reader, actor: Actor, prefix: string, after: string, limit: number): TagCount[] {
  return db.all(selectTags, { ...actor.sight, prefix: tagName(prefix), after, limit });
}
