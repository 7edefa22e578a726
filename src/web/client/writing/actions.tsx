import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { nameOf, parentOf, withoutMd } from "../../../files/paths.ts";
import { folderUrl } from "../../../files/urls.ts";
import { attachmentPageUrl } from "../../page-paths.ts";
import { hasCode, mutate } from "../api.ts";
import { useAll } from "../parts/data.ts";
import { ask, confirm, showFailure } from "../parts/dialogs.tsx";
import { Field, type Values } from "../parts/forms.tsx";
import { useUniqueId } from "../parts/ids.ts";
import { mutateWithCare } from "./agree.tsx";
import { notePath, tidyPath } from "./names.ts";
import { outdated, SAME_FILE } from "./outdated.ts";

/** The `data-` attributes of an action's button. */
type Subject = Record<"action" | "id" | "path" | "version" | "base", string>;
type Placed = { note: { url: string } };

const MOVE_NOTE = `mutation ($path: String!, $id: ID!, $to: String!, $confirm: Boolean) {
  ${SAME_FILE} note: moveNote(from: $path, to: $to, confirm: $confirm) { url } }`;
const MOVE_FOLDER =
  "mutation ($from: String!, $to: String!, $confirm: Boolean) { moveFolder(from: $from, to: $to, confirm: $confirm) }";
const DELETE_NOTE = `mutation ($path: String!, $id: ID!, $base: Int) { ${SAME_FILE} deleteNote(path: $path, baseVersion: $base) }`;
const RESTORE_NOTE =
  "mutation ($id: ID!, $to: String, $confirm: Boolean) { note: restoreNote(id: $id, to: $to, confirm: $confirm) { url } }";
const MOVE_ATTACHMENT = `mutation ($path: String!, $id: ID!, $to: String!, $confirm: Boolean) {
  ${SAME_FILE} file: moveAttachment(from: $path, to: $to, confirm: $confirm) { path } }`;
const DELETE_ATTACHMENT = `mutation ($path: String!, $id: ID!, $base: Int) { ${SAME_FILE} deleteAttachment(path: $path, baseVersion: $base) }`;
const RESTORE_ATTACHMENT =
  "mutation ($id: ID!, $to: String, $confirm: Boolean) { file: restoreAttachment(id: $id, to: $to, confirm: $confirm) { path } }";
const RESTORE_VERSION = `mutation ($path: String!, $id: ID!, $version: Int!, $base: Int) {
  ${SAME_FILE} note: restoreRevision(path: $path, version: $version, baseVersion: $base) { url } }`;

/** A name and a folder. The folders on offer are those beside the one that is being typed. */
function Place({ path }: { path: string }): VNode {
  const [folder, setFolder] = useState(parentOf(path));
  const list = useUniqueId();
  const entries = useAll<{ kind: string; path: string }>({
    field: "folder",
    filter: "path: $path",
    declare: "$path: String!",
    variables: { path: parentOf(folder) },
    select: "kind path",
  });
  return (
    <>
      <Field label="Name" name="name" defaultValue={nameOf(path)} dir="auto" required pattern=".*[^\s\/].*" />
      <Field
        label="Folder"
        name="folder"
        hint="Empty for the top of the wiki. A folder that does not exist is made."
        dir="auto"
        list={list}
        value={folder}
        onInput={(event: Event) => setFolder((event.target as HTMLInputElement).value)}
      />
      <datalist id={list}>
        {entries.map(({ kind, path }) => kind === "FOLDER" && <option key={path} value={path} />)}
      </datalist>
    </>
  );
}

/** `go` gives the address to go on to, or nothing if the user thought better of it. */
function askPlace(
  title: string,
  about: string,
  submit: string,
  path: string,
  go: (to: string) => Promise<string | undefined>,
): void {
  const fields = (
    <>
      <p>{about}</p>
      <Place path={path} />
    </>
  );
  async function onSubmit({ folder, name }: Values): Promise<void> {
    const url = await go(tidyPath(`${folder}/${name}`));
    if (url) location.assign(url);
  }
  ask({ title, submit, fields, onSubmit });
}

/** Brings a file back to where it was, or else asks for another place, which `go` is then given. */
async function restore(name: string, go: (to?: string) => Promise<string | undefined>): Promise<void> {
  try {
    const url = await go();
    if (url) location.assign(url);
  } catch (error) {
    if (!hasCode(error, "CONFLICT")) throw error;
    askPlace("Restore under another name", error.message, "Restore", name, go);
  }
}

async function placeAttachment(mutation: string, variables: object): Promise<string | undefined> {
  const placed = await mutateWithCare<{ file: { path: string } }>(mutation, variables);
  return placed && attachmentPageUrl(placed.file.path);
}

const ACTIONS: Record<string, (subject: Subject) => unknown> = {
  "move-note": ({ id, path }) =>
    askPlace(
      "Rename or move",
      "Links to the note are updated, and its old address goes on working.",
      "Move",
      withoutMd(path),
      async (to) => (await mutateWithCare<Placed>(MOVE_NOTE, { id, path, to: notePath(to) }))?.note.url,
    ),
  "move-folder": ({ path }) =>
    askPlace(
      "Rename or move",
      "All that is in the folder goes with it, and links are updated.",
      "Move",
      path,
      async (to) => (await mutateWithCare<object>(MOVE_FOLDER, { from: path, to })) && folderUrl(`${to}/`),
    ),
  "delete-note": ({ id, path }) =>
    confirm(
      `Delete ${nameOf(withoutMd(path))}?`,
      "It goes to the trash, from where it can be restored.",
      "Delete",
      async () => {
        await mutate(DELETE_NOTE, {
          id,
          path,
          base: Number(document.getElementById("note")?.dataset.version),
        }).catch(outdated);
        location.replace(`/trash/${id}`);
      },
    ),
  "restore-version": ({ id, path, version, base }) =>
    ask({
      title: `Restore version ${version}?`,
      submit: "Restore",
      fields: <p>Its text is saved as a new version. The present text stays in the history.</p>,
      async onSubmit() {
        const { note } = await mutate<Placed>(RESTORE_VERSION, {
          id,
          path,
          version: Number(version),
          base: Number(base),
        }).catch(outdated);
        location.assign(note.url);
      },
    }),
  "restore-note": ({ id, path }) =>
    restore(
      withoutMd(path),
      async (to) =>
        (await mutateWithCare<Placed>(RESTORE_NOTE, { id, to: to ? notePath(to) : path }))?.note.url,
    ),
  "move-attachment": ({ id, path }) =>
    askPlace("Rename or move", "Links to the file are updated.", "Move", path, (to) =>
      placeAttachment(MOVE_ATTACHMENT, { id, path, to }),
    ),
  "delete-attachment": ({ id, path, version }) =>
    confirm(
      `Delete ${nameOf(path)}?`,
      "Notes that use it will show it as missing. It can be restored from the trash for 30 days.",
      "Delete",
      async () => {
        await mutate(DELETE_ATTACHMENT, { id, path, base: Number(version) }).catch(outdated);
        location.replace("/trash/attachments");
      },
    ),
  "restore-attachment": ({ id, path }) =>
    restore(path, (to) => placeAttachment(RESTORE_ATTACHMENT, { id, to })),
  "erase-note": ({ id, path }) =>
    confirm(
      `Erase ${nameOf(withoutMd(path))}?`,
      "The note, its history and its comments are erased for good.",
      "Erase",
      async () => {
        await mutate("mutation ($id: ID!) { eraseNote(id: $id) }", { id });
        location.replace("/trash");
      },
    ),
  "empty-trash": () =>
    confirm(
      "Empty the trash?",
      "All its notes, with their history and comments, are erased for good.",
      "Erase them all",
      async () => {
        await mutate("mutation { emptyTrash }");
        location.replace("/trash");
      },
    ),
};

export async function act(button: HTMLButtonElement): Promise<void> {
  const subject = button.dataset as Subject;
  try {
    await ACTIONS[subject.action]?.(subject);
  } catch (error) {
    showFailure("That did not work", error);
  }
}
