import { OPERATOR } from "../access/actor.ts";
import { topic } from "../changes/topics.ts";
import type { Outside, Writer } from "../engine/capabilities.ts";
import { enqueue } from "../engine/queue/jobs.ts";
import { handles, jobKind } from "../engine/queue/kinds.ts";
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

/** `after` is the path of the last note that is done. */
const REINDEX = jobKind<{ folder: string; after?: string }>("REINDEX");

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

/** Returns the last path of the slice, or undefined if there was nothing left. */
async function reindexSlice(tenant: Outside, folder: string, after: string): Promise<string | undefined> {
  const slice = tenant.read((db) => {
    let bytes = 0;
    return listNotes(db, OPERATOR, { folder }, after, SLICE_NOTES)
      .filter((note, place) => {
        bytes += note.size;
        return bytes <= SLICE_BYTES || place === 0;
      })
      .map((note) => ({ note, content: contentOf(db, note.id) }));
  });
  if (slice.length === 0) return undefined;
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
  });
  return slice.at(-1)?.note.path;
}

export const reindexJob = handles(REINDEX, async (tenant, { folder, after = "" }, { advance }) => {
  let last = await reindexSlice(tenant, folder, after);
  while (last !== undefined) {
    await advance({ folder, after: last });
    last = await reindexSlice(tenant, folder, last);
  }
});
