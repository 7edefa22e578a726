import { OUTERMOST, readable } from "../access/readable.ts";
import { inTime, type Query, query } from "../engine/sql.ts";
import { FILE_COLUMNS, type FileRow } from "../files/files.ts";
import { HAS_TAG, type Scope } from "../notes/list.ts";
import { FIRST, NUMBER } from "./values.ts";

// A list starts from one source of notes, checks every test on each, and sorts. SQLite cannot tell which source
// is the smallest, so there is a statement for each, and `find.ts` chooses.

export interface Selection extends Scope {
  /** JSON of all the tests. */
  tests: string;
  /** The test that the `matching` source reads. */
  leadName: string;
  leadLow: string;
  leadHigh: string;
}

export interface Window {
  sortName: string;
  afterValue: string | number;
  afterId: number;
  limit: number;
  /** JSON of the ids that `selectUpdatedInZones` reads. */
  zoneIds: string;
}

export type SortedRow = FileRow & { sortValue: string | number };

const rowsOf = {
  folder: "files WHERE key >= @low AND key < @high",
  tagged: `tags WHERE ${HAS_TAG}`,
  matching: "properties WHERE name = @leadName AND value >= @leadLow AND value < @leadHigh",
};
export type Source = keyof typeof rowsOf;

const filesOf = (source: Source): string =>
  source === "folder"
    ? "files f INDEXED BY sqlite_autoindex_files_1"
    : `(SELECT DISTINCT note FROM ${rowsOf[source]}) found CROSS JOIN files f ON f.id = found.note`;

const TESTS = `WITH tests AS MATERIALIZED (
  SELECT value ->> 'name' AS name, value ->> 'low' AS low, value ->> 'high' AS high,
    value ->> 'standing' AS standing, value ->> 'wanted' AS wanted FROM json_each(@tests))`;

const PASSES = `${inTime("f.id")} AND f.kind = 'note' AND ${readable("f")}
  AND (@tag = '' OR EXISTS (SELECT 1 FROM tags INDEXED BY tags_by_note WHERE note = f.id AND (${HAS_TAG})))
  AND NOT EXISTS (SELECT 1 FROM tests WHERE wanted <> EXISTS (
    SELECT 1 FROM properties p INDEXED BY properties_by_note WHERE p.note = f.id AND p.name = tests.name
      AND p.value >= tests.low AND p.value < tests.high AND p.standing <= tests.standing))`;

const IN_FOLDER = "f.key >= @low AND f.key < @high";

export type Sorting = "path" | "updated" | "property";

/** Without a source, it walks the index that is already in the right order. */
function pageOf(
  sorting: Sorting | "updatedInZones",
  descending: boolean,
  source?: Source,
): Query<Selection & Window, SortedRow> {
  const [beyond, direction] = descending ? ["<", "DESC"] : [">", "ASC"];
  const byUpdate = `${IN_FOLDER} AND (f.updated_at, f.id) ${beyond} (@afterValue, @afterId)`;
  const { from, value, id, where } = {
    path: {
      from: filesOf(source ?? "folder"),
      value: "f.key",
      id: "f.id",
      where: descending
        ? "f.key >= @low AND f.key < min(@high, @afterValue)"
        : "f.key > max(@low, @afterValue) AND f.key < @high",
    },
    updated: {
      from: source ? filesOf(source) : "files f INDEXED BY files_by_update",
      value: "f.updated_at",
      id: "f.id",
      where: byUpdate,
    },
    updatedInZones: {
      from: "files f INDEXED BY notes_by_zone_and_update",
      value: "f.updated_at",
      id: "f.id",
      where: `f.zone IN (SELECT value FROM json_each(@zoneIds)) AND f.zone <> ${OUTERMOST} AND ${byUpdate}`,
    },
    property: {
      from: source
        ? `${filesOf(source)} CROSS JOIN properties s INDEXED BY properties_by_note ON s.note = f.id`
        : "properties s CROSS JOIN files f ON f.id = s.note",
      value: "s.value",
      id: "s.note",
      where: `${IN_FOLDER} AND s.name = @sortName AND s.standing <= ${FIRST} AND +s.value >= '${NUMBER}'
        AND (s.value, s.note) ${beyond} (@afterValue, @afterId)`,
    },
  }[sorting];
  return query(`${TESTS} SELECT ${FILE_COLUMNS}, ${value} AS sortValue FROM ${from} WHERE ${where} AND ${PASSES}
    ORDER BY ${value} ${direction}, ${id} ${direction} LIMIT @limit + 0`);
}

function bySource<T>(make: (source: Source) => T): Record<Source, T> {
  return { folder: make("folder"), tagged: make("tagged"), matching: make("matching") };
}

type Pages = Record<Source | "walk", Query<Selection & Window, SortedRow>>;

function pagesOf(sorting: Sorting): Record<"ascending" | "descending", Pages> {
  const going = (descending: boolean): Pages => ({
    ...bySource((source) => pageOf(sorting, descending, source)),
    walk: pageOf(sorting, descending),
  });
  return { ascending: going(false), descending: going(true) };
}

export const selectPage = {
  path: pagesOf("path"),
  updated: pagesOf("updated"),
  property: pagesOf("property"),
};

/** Passes over no hidden note. SQLite leaves each zone as soon as its notes no longer make the page. */
export const selectUpdatedInZones = {
  ascending: pageOf("updatedInZones", false),
  descending: pageOf("updatedInZones", true),
};

export const selectCount = bySource((source) =>
  query<Selection, { count: number }>(
    `${TESTS} SELECT count(*) AS count FROM ${filesOf(source)} WHERE ${IN_FOLDER} AND ${PASSES}`,
  ),
);

/** How many rows a source has, counting no further than `limit`. */
export const selectSize = bySource((source) =>
  query<Selection & { limit: number }, { size: number }>(
    `SELECT count(*) AS size FROM (SELECT 1 FROM ${rowsOf[source]} LIMIT @limit + 0)`,
  ),
);
