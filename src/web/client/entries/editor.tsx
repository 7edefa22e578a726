import "../parts/parts.css";
import "../editor/editor.css";
import { EditorView } from "@codemirror/view";
import { render } from "preact";
import { isNotePath } from "../../../files/paths.ts";
import { Attachments } from "../editor/attachments.ts";
import { completion } from "../editor/completion.ts";
import { chooseSides } from "../editor/conflicts.tsx";
import { pathForFiles } from "../editor/naming.tsx";
import { loadNote, type Note } from "../editor/requests.ts";
import { type Parts, Screen } from "../editor/screen.tsx";
import { Session } from "../editor/session.ts";
import { createTextView, replaceText } from "../editor/text-view.ts";
import { isLetter } from "../keys.ts";
import { Failure } from "../parts/failure.tsx";
import { onSignOut } from "../signing-out.ts";

const root = document.getElementById("editor") as HTMLElement;
const { path: opened, owner } = root.dataset as { path: string; owner: string };

function listen({ session, attachments }: Parts): void {
  addEventListener(
    "keydown",
    (event) => {
      const save = isLetter(event, "s");
      if (!(event.ctrlKey || event.metaKey) || event.altKey || !(save || event.key === "Enter")) return;
      event.preventDefault();
      if (!document.querySelector("dialog:modal")) void session.save(!save);
    },
    { capture: true },
  );
  onSignOut(owner, () => session.discard());
  addEventListener("online", () => session.retry());
  document.addEventListener("visibilitychange", () => session.keep());
  addEventListener("beforeunload", (event) => {
    session.keep();
    if (!session.discarded && (!session.kept || attachments.underWay > 0)) event.preventDefault();
  });
  // A file that misses the text must not take the page's place.
  for (const type of ["dragover", "drop"] as const)
    addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}

function start(note: Note | null): void {
  const attachments = new Attachments(() => pathForFiles(session));
  const session: Session = new Session(owner, opened, note, {
    text: () => view.state.doc.toString(),
    length: () => view.state.doc.length,
    replace: (text) => replaceText(view, text),
    uploads: () => attachments.done,
    choose: chooseSides,
    leave: (url) => location.replace(url),
    changed: () => render(<Screen {...parts} />, root),
  });
  const view: EditorView = createTextView(session.initialText, [
    attachments.extension,
    completion(() => session.path),
    EditorView.updateListener.of(({ docChanged }) => docChanged && session.edited()),
  ]);
  const parts = { session, view, attachments, opened };
  session.keep();
  listen(parts);
}

Promise.resolve(isNotePath(opened) ? loadNote(opened) : null).then(start, (error: Error) =>
  render(<Failure error={error} />, root),
);
