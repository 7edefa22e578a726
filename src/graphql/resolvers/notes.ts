import type { FileRow } from "../../files/files.ts";
import { type FolderEntry, listFolder } from "../../files/folders.ts";
import { fromTop, nameOf } from "../../files/paths.ts";
import { folderUrl, urlOf } from "../../files/urls.ts";
import { trashNote } from "../../history/trash.ts";
import { renderNote } from "../../notes/html.ts";
import { countNotes, listNotes } from "../../notes/list.ts";
import { moveFile, moveFolder } from "../../notes/move.ts";
import { findNote, propertiesOf, sourceOf, tagsOf, warningsOf } from "../../notes/read.ts";
import { saveNote } from "../../notes/save.ts";
import { listTags } from "../../notes/tags.ts";
import { countFound, findNotes } from "../../properties/find.ts";
import type { Area } from "../context.ts";
import { alphabetical, type CountedPage } from "../paging.ts";

export type NoteModel = FileRow;
export type NoteConnectionModel = CountedPage<FileRow>;
export type FolderEntryModel = FolderEntry;

const entryKinds = { note: "NOTE", attachment: "ATTACHMENT", folder: "FOLDER" } as const;

export const notes: Area = {
  Query: {
    note: (_, { path }, { db, actor }) => findNote(db, actor, path) ?? null,
    notes: (_, args, { db, actor }) => ({
      ...(args.where?.length || args.orderBy
        ? alphabetical(
            args,
            (after, limit) => findNotes(db, actor, args, after, limit),
            ({ position }) => position,
          )
        : alphabetical(
            args,
            (after, limit) => listNotes(db, actor, args, after, limit),
            ({ path }) => path,
          )),
      count: () => (args.where?.length ? countFound : countNotes)(db, actor, args),
    }),
    tags: (_, args, { db, actor }) =>
      alphabetical(
        args,
        (after, limit) => listTags(db, actor, args.prefix ?? "", after, limit),
        ({ name }) => name,
      ),
    folder: (_, args, { db, actor }) =>
      alphabetical(
        args,
        (after, limit) => listFolder(db, actor, fromTop(args.path), after, limit),
        ({ cursor }) => cursor,
      ),
  },
  Mutation: {
    saveNote: (_, { input }, { tx, actor, prepared }) =>
      saveNote(tx, actor, { ...input, prepared: prepared.get(input.content) }).note,
    moveNote: (_, move, { tx, actor }) =>
      moveFile(tx, { actor, confirmed: move.confirm === true }, "note", move),
    moveFolder: (_, move, { tx, actor }) => moveFolder(tx, { actor, confirmed: move.confirm === true }, move),
    deleteNote(_, { path, baseVersion }, { tx, actor }) {
      trashNote(tx, actor, path, baseVersion);
      return true;
    },
  },
  Note: {
    content: (note, _, { db, actor, metered }) => metered(sourceOf(db, actor, note)),
    html: (note, _, { db, actor, metered }) => metered(renderNote(db, actor, note).html),
    url: urlOf,
    tags: (note, _, { db }) => tagsOf(db, note.id),
    properties: (note, _, { db }) => propertiesOf(db, note.id),
    warnings: (note, _, { db, actor }) => warningsOf(db, actor, note),
  },
  NoteConnection: { totalCount: (page) => page.count() },
  FolderEntry: {
    kind: ({ kind }) => entryKinds[kind],
    path: ({ path }) => path.replace(/\/$/, ""),
    title: (entry) => (entry.kind === "folder" ? nameOf(entry.path.slice(0, -1)) : entry.title),
    url: (entry) => (entry.kind === "folder" ? folderUrl(entry.path) : urlOf(entry)),
  },
};
