import { type Actor, requireRole } from "../access/actor.ts";
import type { Reader } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { DAY_MS } from "../engine/queue/upkeep.ts";
import { inTime, type NoParams, query } from "../engine/sql.ts";
import { usedBytes } from "../engine/tenants/quota.ts";
import { readStanding } from "../engine/tenants/standing.ts";
import { FILE_COLUMNS, type FileRow } from "../files/files.ts";
import { KEPT_DAYS } from "./counts.ts";
import type { Storage } from "./storage.ts";
import { today } from "./tally.ts";

const LISTED = 10;

/** The first and the last day. Only `dashboardSpan` makes one, and only for an admin. */
export interface Span {
  first: number;
  last: number;
}

export interface DayCounts {
  date: string;
  views: number;
  edits: number;
}

const selectDays = query<Span, { day: number; views: number; edits: number }>(
  "SELECT day, views, edits FROM daily_counts WHERE day BETWEEN @first AND @last",
);
const selectPopular = query<Span, FileRow & { views: number }>(`
  SELECT ${FILE_COLUMNS}, viewed.views FROM (
    SELECT note, sum(views) AS views FROM note_views
    WHERE day BETWEEN @first AND @last AND ${inTime("note")} GROUP BY note
  ) viewed CROSS JOIN files f ON f.id = viewed.note
  ORDER BY viewed.views DESC, f.id LIMIT ${LISTED}`);
const selectMissed = query<Span, { query: string; searches: number }>(`
  SELECT query, sum(searches) AS searches FROM missed_searches WHERE day BETWEEN @first AND @last
  GROUP BY query ORDER BY 2 DESC, 1 LIMIT ${LISTED}`);
const selectSizes = query<NoParams, Omit<Storage, "bytes" | "quota">>(
  `SELECT count(*) FILTER (WHERE kind = 'note') AS notes,
     total(size) FILTER (WHERE kind = 'note') AS noteBytes,
     count(*) FILTER (WHERE kind = 'attachment') AS attachments,
     total(size) FILTER (WHERE kind = 'attachment') AS attachmentBytes
   FROM files WHERE ${inTime("id")}`,
  { scans: "It adds up the present files for an admin, which spares every save the upkeep of totals." },
);

export function requireDashboard(actor: Actor): void {
  requireRole(actor, "admin", "see the dashboard");
}

/** So many days, ending with today. */
export function dashboardSpan(actor: Actor, days: number): Span {
  requireDashboard(actor);
  if (days < 1 || days > KEPT_DAYS) throw new Refusal("BAD_INPUT", `days must be from 1 to ${KEPT_DAYS}.`);
  const last = today();
  return { first: last - days + 1, last };
}

/** Every day of the span, the oldest first. */
export function countsByDay(db: Reader, span: Span): DayCounts[] {
  const counted = new Map(db.all(selectDays, span).map((row) => [row.day, row]));
  return Array.from({ length: span.last - span.first + 1 }, (_, place) => {
    const day = span.first + place;
    const { views = 0, edits = 0 } = counted.get(day) ?? {};
    return { date: new Date(day * DAY_MS).toISOString().slice(0, 10), views, edits };
  });
}

export function popularNotes(db: Reader, span: Span): { note: FileRow; views: number }[] {
  return db.all(selectPopular, span).map(({ views, ...note }) => ({ note, views }));
}

export function missedSearches(db: Reader, span: Span): { query: string; searches: number }[] {
  return db.all(selectMissed, span);
}

export function storageOf(db: Reader): Storage {
  return { ...db.one(selectSizes, {}), bytes: usedBytes(db), quota: readStanding(db).quota };
}
