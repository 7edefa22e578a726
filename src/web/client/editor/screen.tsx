import type { EditorView } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { nameOf } from "../../../files/paths.ts";
import { folderUrl } from "../../../files/urls.ts";
import { shortcutText } from "./actions.ts";
import type { Attachments } from "./attachments.ts";
import { confirmDiscard, Notices } from "./notices.tsx";
import { Preview } from "./preview.tsx";
import type { Session } from "./session.ts";
import { chooseTemplate } from "./templates.tsx";
import { Toolbar } from "./toolbar.tsx";

/** Where the text and its preview fit side by side. */
const WIDE = "(width >= 56rem)";

/** A longer text is previewed only on request. */
const LONGEST_PREVIEWED = 200_000;

export interface Parts {
  session: Session;
  view: EditorView;
  attachments: Attachments;
  /** The path or folder that the editor was opened for. */
  opened: string;
}

function statusOf({ activity, dirty, note, trouble }: Session): string {
  if (activity) return activity === "saving" ? "Saving…" : "Trying again…";
  if (trouble) return "Not saved";
  return dirty ? "Unsaved changes" : note ? "Saved" : "";
}

function Name({ session, view }: Pick<Parts, "session" | "view">): VNode {
  const { name, note } = session;
  if (note) {
    return (
      <h1 title={name}>
        <span class="muted">{name.slice(0, -nameOf(name).length)}</span>
        <bdi>{nameOf(name)}</bdi>
      </h1>
    );
  }
  return (
    <input
      aria-label="Name"
      placeholder="Name, or Folder/Name"
      autocomplete="off"
      dir="auto"
      value={name}
      readOnly={!session.renamable}
      onInput={({ currentTarget }) => session.rename(currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        view.focus();
      }}
    />
  );
}

export function Screen({ session, view, attachments, opened }: Parts): VNode {
  const [previewing, setPreviewing] = useState(
    () => matchMedia(WIDE).matches && view.state.doc.length <= LONGEST_PREVIEWED,
  );
  const source = useRef<HTMLDivElement>(null);

  function focusName(): void {
    const input = document.querySelector<HTMLInputElement>("#editor > header input");
    input?.focus();
    input?.setSelectionRange(input.value.length, input.value.length);
  }
  useLayoutEffect(() => {
    source.current?.append(view.dom);
    if (session.named) view.focus();
    else focusName();
  }, []);
  useLayoutEffect(() => {
    // Without room for both, as when a tablet is turned, the preview would take the text's place.
    const wide = matchMedia(WIDE);
    wide.addEventListener("change", () => wide.matches || setPreviewing(false));
  }, []);
  useLayoutEffect(() => {
    if (session.trouble?.kind === "unnamed" || session.trouble?.kind === "taken") focusName();
  }, [session.trouble]);

  function close(): void {
    const leave = (): void =>
      location.replace(session.note?.url ?? (opened.endsWith("/") ? folderUrl(opened) : "/"));
    session.keep();
    if (session.dirty) confirmDiscard(session, leave);
    else leave();
  }

  return (
    <>
      <header>
        <Name session={session} view={view} />
        <small role="status">{statusOf(session)}</small>
        <button type="button" aria-pressed={previewing} onClick={() => setPreviewing(!previewing)}>
          Preview
        </button>
        <button type="button" onClick={close}>
          Close
        </button>
        <button
          type="button"
          class="primary"
          title={`Save and close (${shortcutText("Mod-Enter")}). ${shortcutText("Mod-s")} saves and stays.`}
          onClick={() => session.save(true)}
        >
          Save
        </button>
      </header>
      <Notices session={session} />
      <div class={previewing ? "panes both" : "panes"}>
        <div class="source">
          <Toolbar
            view={view}
            onFiles={(files) => attachments.attach(view, files)}
            onTemplate={() => chooseTemplate(view, session.path)}
          />
          <div ref={source} />
        </div>
        {previewing && <Preview view={view} path={session.path} />}
      </div>
    </>
  );
}
