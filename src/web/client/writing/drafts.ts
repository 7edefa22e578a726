/** A save whose answer has not come. It may or may not have happened. */
export interface Attempt {
  key: string;
  /** The note that must still have the path. Null for a new one. */
  id: string | null;
  input: { path: string; content: string; baseVersion: number };
}

/** Unsaved text, kept in this browser. */
export interface Draft {
  /** The note's id, once it has been saved. */
  id: string | null;
  /** The path or folder that the editor was opened for. */
  opened: string;
  path: string;
  baseVersion: number;
  content: string;
  attempt?: Attempt | undefined;
  at: number;
}

export interface Stored {
  key: string;
  draft: Draft;
}

export function draftPrefix(owner: string): string {
  return `draft ${owner} `;
}

function remarkPrefix(owner: string): string {
  return `comment ${owner} `;
}

function keysUnder(prefix: string): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    // The browser forbids storage, which is said once there is something to keep.
    return [];
  }
}

/** Someone's drafts, newest first. Each open editor has its own, so two tabs never overwrite each other's. */
export function draftsOf(owner: string): Stored[] {
  return keysUnder(draftPrefix(owner))
    .map((key) => ({ key, draft: JSON.parse(String(localStorage.getItem(key))) as Draft }))
    .sort((a, b) => b.draft.at - a.draft.at);
}

/** The texts of someone's unsent comments, by slot. */
export function remarksOf(owner: string): [slot: string, text: string][] {
  return keysUnder(remarkPrefix(owner)).map((slot) => [slot, String(localStorage.getItem(slot))]);
}

/** Their unsent comments go too. */
export function eraseDrafts(owner: string): void {
  for (const key of [draftPrefix(owner), remarkPrefix(owner)].flatMap(keysUnder))
    localStorage.removeItem(key);
}

/** The id finds a note that has moved, and the path one that has been deleted or never saved. */
export function isDraftOf({ id, opened }: Draft, note: { id: string | null; path: string }): boolean {
  return (id !== null && id === note.id) || opened === note.path;
}

/** Names a comment that is being typed. The id is the note's for "add", and otherwise a comment's. */
export function remarkSlot(owner: string, kind: "add" | "reply" | "edit", id: string): string {
  return `${remarkPrefix(owner)}${kind} ${id}`;
}

/** A comment that was begun in this browser and not sent. */
export function keptRemark(slot: string): string | null {
  return keysUnder(slot).includes(slot) ? localStorage.getItem(slot) : null;
}

/** False if the browser has no room for it, or forbids storage. */
export function keepRemark(slot: string, text: string): boolean {
  try {
    if (text === "") localStorage.removeItem(slot);
    else localStorage.setItem(slot, text);
    return true;
  } catch {
    return text === "";
  }
}
