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

/** Someone's drafts, newest first. Each open editor has its own, so two tabs never overwrite each other's. */
export function draftsOf(owner: string): Stored[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(draftPrefix(owner)))
      .map((key) => ({ key, draft: JSON.parse(String(localStorage.getItem(key))) as Draft }))
      .sort((a, b) => b.draft.at - a.draft.at);
  } catch {
    // The browser forbids storage, which the editor says once there is something to keep.
    return [];
  }
}

/** Their unsent comments go too. */
export function eraseDrafts(owner: string): void {
  for (const key of Object.keys(localStorage))
    if (key.startsWith(draftPrefix(owner)) || key.startsWith(`comment ${owner} `))
      localStorage.removeItem(key);
}

/** The id finds a note that has moved, and the path one that has been deleted or never saved. */
export function isDraftOf({ id, opened }: Draft, note: { id: string | null; path: string }): boolean {
  return (id !== null && id === note.id) || opened === note.path;
}

/** Names a comment that is being typed. The id is the note's for "add", and otherwise a comment's. */
export function remarkSlot(owner: string, kind: "add" | "reply" | "edit", id: string): string {
  return `comment ${owner} ${kind} ${id}`;
}

/** A comment that was begun in this browser and not sent. */
export function keptRemark(slot: string): string | null {
  return localStorage.getItem(slot);
}

export function keepRemark(slot: string, text: string): void {
  try {
    if (text === "") localStorage.removeItem(slot);
    else localStorage.setItem(slot, text);
  } catch {
    // The browser has no room, and the comment can still be sent.
  }
}
