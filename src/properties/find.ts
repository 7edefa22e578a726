import type { Actor } from "../access/actor.ts";
import { innerZonesOnly } from "../access/readable.ts";
import type { Reader } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import type { FileRow } from "../files/files.ts";
import { rangeOf } from "../files/paths.ts";
import { type NoteFilter, scopeOf } from "../notes/list.ts";
import { type Condition, lacking, type Test, testsFor } from "./conditions.ts";
import {
  type Selection,
  type Sorting,
  type Source,
  selectCount,
  selectPage,
  selectSize,
  selectUpdatedInZones,
} from "./statements.ts";
import { propertyName, TITLE } from "./values.ts";

/** Fewer notes than this are read and sorted. Among more, walking an index in order soon fills a page. */
const SORTED_AT_ONCE = 2000;

export interface NoteOrder {
  field?: "PATH" | "TITLE" | "UPDATED_AT" | null | undefined;
  property?: string | null | undefined;
  direction?: "ASC" | "DESC" | null | undefined;
}

export interface NoteQuery extends NoteFilter {
  where?: readonly Condition[] | null | undefined;
  orderBy?: NoteOrder | null | undefined;
}

/** A stretch of the list with one order. Its `label` marks the positions in it. */
interface Stretch {
  label: string;
  sorting: Sorting;
  sortName: string;
  descending: boolean;
  tests: Test[];
}

function stretchesOf({ where, orderBy }: NoteQuery): Stretch[] {
  const { field, property, direction } = orderBy ?? {};
  const tests = testsFor(where ?? []);
  const stretch = (sorting: Sorting, sortName = ""): Stretch => ({
    label: `${sorting} ${direction ?? "ASC"} ${sortName}`,
    sorting,
    sortName,
    descending: direction === "DESC",
    tests,
  });
  if (typeof property !== "string") {
    return [
      field === "TITLE" ? stretch("property", TITLE) : stretch(field === "UPDATED_AT" ? "updated" : "path"),
    ];
  }
  if (field) throw new Refusal("BAD_INPUT", "`orderBy` takes a `field` or a `property`, not both.");
  const name = propertyName(property);
  return [
    stretch("property", name),
    { ...stretch("path", name), descending: false, tests: [lacking(name), ...tests] },
  ];
}

/** The source with the fewest rows, if one has fewer than `limit`. */
function smallestSource(
  db: Reader,
  actor: Actor,
  filter: NoteFilter,
  tests: Test[],
  limit: number,
): { source: Source | undefined; selection: Selection } {
  const all = {
    ...scopeOf(actor, filter),
    tests: JSON.stringify(tests),
    leadName: "",
    leadLow: "",
    leadHigh: "",
  };
  const options = tests
    .filter(({ wanted }) => wanted)
    .map(({ name, low, high }): [Source, Selection] => [
      "matching",
      { ...all, leadName: name, leadLow: low, leadHigh: high },
    ]);
  if (all.tag) options.push(["tagged", all]);
  if (all.low) options.push(["folder", all]);
  let best: ReturnType<typeof smallestSource> = { source: undefined, selection: all };
  for (const [source, selection] of options) {
    const { size } = db.one(selectSize[source], { ...selection, limit });
    if (size < limit) [best, limit] = [{ source, selection }, size];
  }
  return best;
}

type Position = [stretch: string, value: string | number, id: number];

function parsePosition(text: string): Position | undefined {
  try {
    const [stretch, value, id, ...more] = JSON.parse(text);
    const isValue = typeof value === "string" || Number.isFinite(value);
    const valid = typeof stretch === "string" && isValue && Number.isFinite(id) && more.length === 0;
    return valid ? [stretch, value, id] : undefined;
  } catch {
    return undefined;
  }
}

/** SQLite sorts every number before every text, so these lie outside the values of any order. */
function startOf({ label, descending }: Stretch): Position {
  return [label, descending ? rangeOf("").high : -1, 0];
}

/**
 * The notes that the actor may read and that meet every condition. Those without the sorting property come last,
 * in order of path. `after` is "" or a note's `position`, which holds good whatever happens to that note.
 */
export function findNotes(
  db: Reader,
  actor: Actor,
  query: NoteQuery,
  after: string,
  limit: number,
): (FileRow & { position: string })[] {
  const stretches = stretchesOf(query);
  const position = parsePosition(after);
  const first = after === "" ? 0 : stretches.findIndex(({ label }) => label === position?.[0]);
  if (first < 0) throw new Refusal("BAD_INPUT", "`after` is not a cursor of this list in this order.");

  const notes: ReturnType<typeof findNotes> = [];
  for (const stretch of stretches.slice(first)) {
    const { label, sorting, sortName, descending, tests } = stretch;
    const [, afterValue, afterId] = position?.[0] === label ? position : startOf(stretch);
    const { source, selection } = smallestSource(db, actor, query, tests, SORTED_AT_ONCE);
    const direction = descending ? "descending" : "ascending";
    const zoneIds = sorting === "updated" && !source ? innerZonesOnly(actor.sight) : undefined;
    const statement =
      zoneIds && zoneIds.length < SORTED_AT_ONCE
        ? selectUpdatedInZones[direction]
        : selectPage[sorting][direction][source ?? "walk"];
    const rows = db.all(statement, {
      ...selection,
      sortName,
      afterValue,
      afterId,
      zoneIds: JSON.stringify(zoneIds ?? []),
      limit: limit - notes.length,
    });
    for (const { sortValue, ...note } of rows)
      notes.push({ ...note, position: JSON.stringify([label, sortValue, note.id]) });
    if (notes.length === limit) break;
  }
  return notes;
}

export function countFound(db: Reader, actor: Actor, query: NoteQuery): number {
  const tests = testsFor(query.where ?? []);
  const { source, selection } = smallestSource(db, actor, query, tests, Number.MAX_SAFE_INTEGER);
  return db.one(selectCount[source ?? "folder"], selection).count;
}
