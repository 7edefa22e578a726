import { z } from "zod";
import { notePath, type Tool, tool } from "./tool.ts";
import type { Wiki } from "./wiki.ts";

/** With a `baseVersion` on every write, a repeated call is refused and changes nothing more. */
const annotations = { readOnlyHint: false, destructiveHint: true, idempotentHint: true };
const version = z.int32().min(0);

async function saved(
  wiki: Wiki,
  input: { path: string; content: string; baseVersion: number },
): Promise<string[]> {
  const { saveNote } = await wiki.run<{ saveNote: object }>(
    "mutation ($input: SaveNoteInput!) { saveNote(input: $input) { path version url warnings } }",
    { input },
  );
  return [JSON.stringify(saveNote)];
}

const save = tool("save_note", {
  title: "Save a note",
  description:
    "Creates a note, or replaces the whole text of one. Folders are created as needed. Returns the new version. " +
    "To change part of a note, or one that read_note returned in parts, use edit_note.",
  annotations,
  input: {
    path: notePath,
    content: z.string().describe("The whole Markdown. Link to another note with [[Its name]]."),
    baseVersion: version
      .default(0)
      .describe("To replace a note, the version that read_note returned. Leave it out to create one."),
  },
  async run(wiki, input) {
    if (input.baseVersion > 0) await wiki.refuseMoved(input.path);
    return saved(wiki, input);
  },
});

const edit = tool("edit_note", {
  title: "Edit a note",
  description:
    "Replaces pieces of text in a note and leaves the rest as it is. Read the note first. The edits apply in " +
    "order, and either all are saved or none. To insert, repeat a neighbouring line in newText with the " +
    "addition. Returns the new version.",
  annotations,
  input: {
    path: notePath,
    baseVersion: version.describe("The version that read_note, or your last change, returned."),
    edits: z
      .array(
        z.strictObject({
          oldText: z.string().min(1).describe("Text that occurs exactly once in the note, copied exactly."),
          newText: z.string().describe("What to put in its place. Empty to delete it."),
          replaceAll: z.boolean().optional().describe("Replace every occurrence of oldText."),
        }),
      )
      .min(1)
      .max(50),
  },
  run: async (wiki, { path, baseVersion, edits }) =>
    saved(wiki, { ...(await wiki.edited(path, baseVersion, edits)), baseVersion }),
});

export const writeTools: Tool[] = [save, edit];
