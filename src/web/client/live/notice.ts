import { element } from "../parts/element.ts";
import type { News } from "./watch.ts";

/** How the note differs from the page, if it does. */
export function sentenceFor(
  { action, path, version, author }: News,
  shown: DOMStringMap,
): string | undefined {
  if (action === "MISSING") return "This note has been moved or deleted.";
  if (action === "HIDDEN") return "You no longer have access to this note.";
  // Isolated, so that a name in a right-to-left script does not reorder the sentence.
  const who = author === null ? "Someone" : `\u2068${author}\u2069`;
  if (version === null) return `${who} deleted this note.`;
  if (path !== shown.path) {
    const where = `\u2068${path}\u2069`;
    return action === "MOVED" ? `${who} moved this note to ${where}.` : `This note is now at ${where}.`;
  }
  return version > Number(shown.version) ? `${who} changed this note.` : undefined;
}

/** The page is never replaced under its reader, who may be in the middle of a comment. */
export function noticeOf(sentence: string): HTMLElement {
  const notice = element(
    "div",
    { className: "notice floating row" },
    sentence,
    element("button", { className: "primary", onclick: () => location.reload() }, "Reload"),
    element("button", { className: "quiet", onclick: (): void => notice.remove() }, "Dismiss"),
  );
  return notice;
}
