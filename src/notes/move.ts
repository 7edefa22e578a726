import { mayWriteAt, OPERATOR, requireWrite } from "../access/actor.ts";
import { holdsFiles } from "../access/place.ts";
import { carryRules, deletedCarrier, type Mover, watchAudience, zoneOfFile } from "../access/travel.ts";
import { recordChange } from "../changes/record.ts";
import type { Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { query } from "../engine/sql.ts";
import { FILE_COLUMNS, type FileRow, fileById, requireFile } from "../files/files.ts";
import {
  checkNotePath,
  checkPath,
  fold,
  isNotePath,
  type KeyRange,
  nameOf,
  rangeOf,
  rebase,
} from "../files/paths.ts";
import { relocateFile } from "../files/place.ts";
import { linksContestedBy, linksTo } from "../links/relink.ts";
import { linkMender } from "./mend-links.ts";
import { prepareNote } from "./prepare.ts";
import { contentOf } from "./read.ts";
import { enqueueReindex, rederive } from "./reindex.ts";

/** A larger folder's `path:` search terms follow in a job, so that the move does not hold the writer. */
const REINDEXED_AT_ONCE = 50;

export interface Move {
  from: string;
  to: string;
}

const selectInFolder = query<KeyRange, FileRow>(
  `SELECT ${FILE_COLUMNS} FROM files f WHERE f.key >= @low AND f.key < @high ORDER BY f.key`,
);

/** Moves a note or an attachment, and rewrites links so that each still leads where it did. */
export function moveFile(tx: Writer, mover: Mover, kind: FileRow["kind"], { from, to }: Move): FileRow {
  const path = kind === "note" ? checkNotePath(to) : checkPath(to);
  if (kind === "attachment" && isNotePath(path)) {
    throw new Refusal("BAD_INPUT", "An attachment's path cannot end in .md, which marks a note.");
  }
  const file = requireFile(tx, mover.actor, from, kind);
  requireWrite(tx, mover.actor, file.path);
  requireWrite(tx, mover.actor, path);
  if (file.path !== path) relocate(tx, mover, { from: file.path, to: path }, [{ file, path }]);
  return fileById(tx, OPERATOR, file.id) as FileRow;
}

/** Moves all that a folder holds, into a folder that may exist already. Returns the number of files. */
export function moveFolder(tx: Writer, mover: Mover, written: Move): number {
  const { actor } = mover;
  const from = `${checkPath(written.from.replace(/\/$/, ""))}/`;
  const to = written.to === "" ? "" : `${checkPath(written.to.replace(/\/$/, ""))}/`;
  if (fold(to) !== fold(from) && fold(to).startsWith(fold(from))) {
    throw new Refusal("BAD_INPUT", "A folder cannot be moved into itself.");
  }
  if (!holdsFiles(tx, actor, from))
    throw new Refusal("NOT_FOUND", `There is no folder ${JSON.stringify(from)}.`);
  const files = tx.all(selectInFolder, rangeOf(from));
  if (![from, ...files.map(({ path }) => path)].every((path) => mayWriteAt(tx, actor, path))) {
    throw new Refusal("FORBIDDEN", `You may not change everything in ${JSON.stringify(from)}.`);
  }

  const moves = files
    .map((file) => ({ file, path: checkPath(rebase(file.path, from, to)) }))
    .filter(({ file, path }) => file.path !== path)
    // When a folder moves up, a deeper file may need the place that a shallower one is leaving.
    .sort((a, b) => a.path.length - b.path.length);
  for (const { path } of moves) requireWrite(tx, actor, path);
  relocate(tx, mover, { from, to }, moves);
  return moves.length;
}

function relocate(
  tx: Writer,
  mover: Mover,
  { from, to }: Move,
  moves: { file: FileRow; path: string }[],
): void {
  const oldPaths = new Map(moves.map(({ file }) => [file.id, file.path]));
  const checkAudience = watchAudience(
    tx,
    mover,
    moves.map(({ file }) => zoneOfFile(tx, file.id)),
  );
  const carryDeleted = deletedCarrier(tx, mover, from, to);
  carryRules(tx, from, to);
  const moved = moves.map(({ file, path }) =>
    relocateFile(tx, file, { path, title: file.kind === "note" ? file.title : nameOf(path) }),
  );
  checkAudience(moved);
  carryDeleted();

  const notes = moved.filter((file) => file.kind === "note");
  const sources = new Set(notes.map((note) => note.id));
  for (const file of moved) {
    recordChange(tx, mover.actor, "MOVED", file, oldPaths.get(file.id));
    for (const link of [...linksTo(tx, file.id), ...linksContestedBy(tx, file.path)])
      sources.add(link.source);
  }
  const mend = linkMender(tx, mover, oldPaths);
  for (const id of sources) mend(id);
  if (notes.length > REINDEXED_AT_ONCE) enqueueReindex(tx, to);
  else for (const { id } of notes) refresh(tx, id);
}

/** A note's title and search terms depend on its path. */
function refresh(tx: Writer, id: number): void {
  const content = contentOf(tx, id);
  rederive(tx, fileById(tx, OPERATOR, id) as FileRow, content, prepareNote(content));
}
