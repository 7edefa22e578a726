import { nameOf, withoutMd } from "../../../files/paths.ts";
import { noteUrlIn } from "../../../files/urls.ts";
import { ApiError, hasCode, newKey } from "../api.ts";
import type { Attempt, Draft } from "../writing/drafts.ts";
import { notePath } from "../writing/names.ts";
import { DraftSlot } from "./draft-slot.ts";
import { inFormOf, plainText } from "./line-endings.ts";
import { pauseFor } from "./pause.ts";
import { type Merge, mergeEdit, type Note, sendAttempt } from "./requests.ts";

const RETRY_AFTER_MS = 10_000;

/** What a session needs of the page. Texts are plain: LF, and no byte order mark. */
export interface Desk {
  text(): string;
  length(): number;
  replace(text: string): void;
  /** Settles once the text has the links to all files that are being uploaded. */
  uploads(): Promise<unknown>;
  /** Asks the writer to settle a merge's conflicts. */
  choose(merge: Merge, done: (content: string, save: boolean) => void): void;
  leave(url: string): void;
  changed(): void;
}

/** Why the last save did not happen. */
export type Trouble = { kind: "unnamed" | "taken" | "deleted" | "waiting" | "failed"; error?: Error };

/** One note's editing: its draft, its saves, and the merges that they need. */
export class Session {
  /** The note at the version that the text started from. Null until it exists. */
  note: Note | null;
  /** As typed, without `.md`. */
  name: string;
  dirty = false;
  activity: "saving" | "retrying" | undefined;
  trouble: Trouble | undefined;
  /** When the draft was written that this session began with. */
  restoredAt: number | undefined;
  /** Whose changes the text has just taken in. */
  mergedWith: string | undefined;
  /** False if the browser could not store the draft. */
  kept = true;
  discarded = false;
  /** The last text that was put in the editor, with its own line endings. */
  private form: string;
  private baseVersion: number;
  private attempt: Attempt | undefined;
  private opened: string;
  private leaving = false;
  /** A newer text that was to be saved while an older one's save was under way or unanswered. */
  private asked: string | undefined;
  private keepTimer: number | undefined;
  private retryTimer: number | undefined;
  private readonly slot: DraftSlot;
  private readonly desk: Desk;

  constructor(owner: string, opened: string, note: Note | null, desk: Desk) {
    this.desk = desk;
    this.note = note;
    this.opened = opened;
    this.name = withoutMd(note?.path ?? opened);
    this.form = note?.content ?? "";
    this.baseVersion = note?.version ?? 0;
    this.slot = new DraftSlot(owner, { id: note?.id ?? null, path: opened });
    if (this.slot.found && this.slot.found.content !== note?.content) this.resume(this.slot.found);
  }

  private resume(draft: Draft): void {
    this.form = draft.content;
    this.restoredAt = draft.at;
    this.dirty = true;
    if (!this.note) this.name = withoutMd(draft.path);
    // The versions of a note that has gone mean nothing to one that has its path now.
    const same = draft.id === null || draft.id === this.note?.id;
    this.baseVersion = same ? draft.baseVersion : 0;
    this.attempt = same ? draft.attempt : undefined;
  }

  get initialText(): string {
    return plainText(this.form);
  }

  get named(): boolean {
    return withoutMd(nameOf(this.name).trim()) !== "";
  }

  /** Until the note has a name, a stand-in from which links are resolved. */
  get path(): string {
    return this.note?.path ?? notePath(this.named ? this.name : `${this.name}/Untitled`);
  }

  private content(): string {
    return inFormOf(this.form, this.desk.text());
  }

  /** A save that may have happened has fixed the name. */
  get renamable(): boolean {
    return !this.note && !this.attempt;
  }

  rename(name: string): void {
    this.name = name;
    this.trouble = undefined;
    this.edited();
  }

  /** Call it after each change to the text. */
  edited(): void {
    this.dirty = true;
    this.leaving = false;
    this.keepTimer ??= window.setTimeout(() => this.keep(), pauseFor(this.desk.length()));
    this.desk.changed();
  }

  /** Brings the stored draft up to date. */
  keep(): void {
    clearTimeout(this.keepTimer);
    this.keepTimer = undefined;
    const { note, opened, baseVersion, attempt } = this;
    const content = this.content();
    this.dirty = !this.discarded && (content !== (note?.content ?? "") || attempt !== undefined);
    const path = note?.path ?? this.name;
    const draft = { id: note?.id ?? null, opened, path, baseVersion, content, attempt, at: Date.now() };
    this.kept = this.slot.keep(this.dirty ? draft : undefined);
    if (!this.dirty && note) this.baseVersion = note.version;
    this.desk.changed();
  }

  discard(): void {
    this.discarded = true;
    this.keep();
  }

  /** Saves the text, and with `leave` goes on to the note's page. */
  async save(leave: boolean): Promise<void> {
    this.leaving = leave;
    this.mergedWith = undefined;
    this.asked = this.content() === this.attempt?.input.content ? undefined : this.content();
    await this.work(async () => {
      await this.desk.uploads();
      await this.settle();
      if (!this.note && !this.named) this.trouble = { kind: "unnamed" };
      else await this.saveText();
    });
  }

  /** Repeats a save that got no answer. What has been typed since then is saved only if that was asked for. */
  async retry(): Promise<void> {
    if (!this.attempt) return;
    if (this.attempt.input.content === this.content()) await this.save(this.leaving);
    else
      await this.work(async () => {
        await this.settle();
        await this.saveAsked();
      });
  }

  /** For a new note whose name is taken: merges the text with that note's. */
  async join(): Promise<void> {
    await this.work(async () => void ((await this.merge()) && (await this.saveText())));
  }

  /** For a note that has been deleted: makes the text a new note's. */
  async recreate(): Promise<void> {
    this.note = null;
    this.baseVersion = 0;
    await this.save(this.leaving);
  }

  private async work(steps: () => Promise<void>): Promise<void> {
    if (this.activity) return;
    clearTimeout(this.retryTimer);
    this.activity = "saving";
    this.trouble = undefined;
    this.desk.changed();
    await steps().catch((error: Error) => this.failed(error));
    this.activity = undefined;
    this.keep();
    if (this.leaving && this.note && !this.dirty && !this.trouble) this.desk.leave(this.note.url);
  }

  private failed(error: Error): void {
    const waiting = this.attempt !== undefined && error instanceof ApiError && error.passing;
    this.trouble = { kind: waiting ? "waiting" : hasCode(error, "NOT_FOUND") ? "deleted" : "failed", error };
    if (waiting) this.retryTimer = window.setTimeout(() => this.retry(), RETRY_AFTER_MS);
  }

  /** Learns what became of an earlier save, so that the next one does not conflict with it. */
  private async settle(): Promise<void> {
    if (!this.attempt) return;
    await this.send(this.attempt).catch((error) => {
      if (this.attempt) throw error;
    });
  }

  private async send(attempt: Attempt): Promise<void> {
    this.attempt = attempt;
    this.keep();
    try {
      const note = await sendAttempt(attempt, () => {
        this.activity = "retrying";
        this.desk.changed();
      });
      this.attempt = this.restoredAt = undefined;
      this.rebase(note);
    } catch (error) {
      // A session can end between a try that was applied and the one that is refused.
      const unknown = error instanceof ApiError && (error.passing || error.code === "UNAUTHENTICATED");
      if (!unknown) this.attempt = undefined;
      throw error;
    }
  }

  private edit(): Attempt["input"] {
    return { path: this.path, content: this.content(), baseVersion: this.baseVersion };
  }

  private async sendText(content: string): Promise<void> {
    this.asked = undefined;
    await this.send({ key: newKey(), id: this.note?.id ?? null, input: { ...this.edit(), content } });
  }

  /** Saves the text as it was when that was last asked for, without what has been typed since. */
  private async saveAsked(): Promise<void> {
    while (this.asked !== undefined && this.asked !== this.note?.content) {
      if (this.asked === this.content()) return this.saveText();
      await this.sendText(this.asked);
    }
  }

  private async saveText(): Promise<void> {
    while (this.content() !== this.note?.content) {
      try {
        await this.sendText(this.content());
        // Not awaited here: a conflict of that save is not this one's to merge.
        return this.saveAsked();
      } catch (error) {
        if (!hasCode(error, "CONFLICT")) throw error;
        if (!this.note) {
          // Otherwise a folder is in the way, and there is nothing to merge with.
          if (!("path" in error.extensions || "currentVersion" in error.extensions)) throw error;
          this.trouble = { kind: "taken" };
          return;
        }
        if (!(await this.merge())) return;
      }
    }
  }

  /** Takes in what others have saved. False if the writer has to choose first. */
  private async merge(): Promise<boolean> {
    const edit = this.edit();
    const merge = await mergeEdit(edit);
    if (this.note && merge.note.id !== this.note.id)
      throw new ApiError("Another note has its path.", { code: "NOT_FOUND" });
    if (edit.content !== this.content()) return this.merge();
    const take = (content: string): void => {
      const { leaving } = this;
      if (merge.note.version !== this.baseVersion) this.mergedWith = merge.note.revisions.nodes[0]?.author;
      this.rebase(merge.note);
      this.form = content;
      this.desk.replace(plainText(content));
      this.leaving = leaving;
      this.keep();
    };
    if (merge.clean) take(merge.regions.map(({ text }) => text).join(""));
    else
      this.desk.choose(merge, (content, save) => {
        take(content);
        if (save) void this.save(this.leaving);
      });
    return merge.clean;
  }

  private rebase(note: Note): void {
    this.note = note;
    this.baseVersion = note.version;
    this.opened = note.path;
    this.name = withoutMd(note.path);
    history.replaceState(history.state, "", noteUrlIn("edit", note.path));
  }
}
