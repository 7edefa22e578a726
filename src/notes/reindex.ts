import { OPERATOR } from "../access/actor.ts";
import { topic } from "../changes/topics.ts";
import type { Outside, Writer } from "../engine/capabilities.ts";
import { enqueue } from "../engine/queue/jobs.ts";
import { type Attempt, handles, jobKind } from "../engine/queue/kinds.ts";
import { type FileRow, fileById } from "../files/files.ts";
import { describeFile } from "../files/place.ts";
import { relinkFrom } from "../links/relink.ts";
import { indexNote } from "../search/index.ts";
import { storeText, titleOf } from "./derived.ts";
import { listNotes } from "./list.ts";
import { type PreparedNote, prepareNotes } from "./prepare.ts";
import { contentOf } from "./read.ts";

const SLICE_NOTES = 32;
const SLICE_BYTES = 256 * 1024;

interface Reindexing {
  folder: string;
  /** The path of the last note that is done. */
  after?: string;
}

const REINDEX = jobKind<Reindexing>("REINDEX");

/** Returns the job's id. A request made while one is still waiting joins that one. */
export function enqueueReindex(tx: Writer, folder = ""): number {
  return enqueue(tx, REINDEX, { folder }, { key: `reindex:${folder}` });
}

/** Works out a note's title, tags, links and search terms afresh, without making a version. */
export function rederive(tx: Writer, note: FileRow, content: string, prepared: PreparedNote): void {
  describeFile(tx, note, { title: titleOf(note.path, prepared) });
  storeText(tx, note, Buffer.from(content), prepared);
  relinkFrom(tx, note.id);
  indexNote(tx, note, prepared.search);
  tx.announce(topic.note(note.id));
  tx.announce(topic.changes);
}

/** Returns what is left after the slice, or undefined if there was nothing to do. */
async function reindexSlice(
  tenant: Outside,
  { folder, after = "" }: Reindexing,
  attempt: Attempt<Reindexing>,
): Promise<Reindexing | undefined> {
  const slice = tenant.read((db) => {
    let bytes = 0;
    return listNotes(db, OPERATOR, { folder }, after, SLICE_NOTES)
      .filter((note, place) => {
        bytes += note.size;
        return bytes <= SLICE_BYTES || place === 0;
      })
      .map((note) => ({ note, content: contentOf(db, note.id) }));
  });
  const last = slice.at(-1);
  if (!last) return undefined;
  const rest = { folder, after: last.note.path };
  const results = await tenant.compute(
    prepareNotes,
    slice.map(({ content }) => content),
  );
  await tenant.write((tx) => {
    for (const [place, { note, content }] of slice.entries()) {
      const current = fileById(tx, OPERATOR, note.id);
      const prepared = results[place];
      // A note that was saved meanwhile has just been indexed from newer text.
      if (prepared && current?.version === note.version) rederive(tx, current, content, prepared);
    }
    attempt.advance(tx, rest);
  });
  return rest;
}

export const reindexJob = handles(REINDEX, async (tenant, payload, attempt) => {
  for (let rest: Reindexing | undefined = payload; rest; ) rest = await reindexSlice(tenant, rest, attempt);
});
