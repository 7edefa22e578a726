import type { ComponentChildren, VNode } from "preact";
import { urlOf } from "../../../files/urls.ts";
import { confirm } from "../parts/dialogs.tsx";
import { Failure } from "../parts/failure.tsx";
import { moment } from "../parts/format.ts";
import type { Session } from "./session.ts";

export function confirmDiscard(session: Session, then: () => void): void {
  confirm("Discard your changes?", "What you have not saved will be lost.", "Discard", () => {
    session.discard();
    then();
  });
}

interface NoticeProps {
  tone?: "error" | "warning";
  action?: [label: string, run: () => unknown];
  children: ComponentChildren;
}

function Notice({ tone, action, children }: NoticeProps): VNode {
  return (
    <div class={`notice row spread ${tone ?? ""}`} role={tone ? "alert" : "status"}>
      <span>{children}</span>
      {action && (
        <button type="button" onClick={action[1]}>
          {action[0]}
        </button>
      )}
    </div>
  );
}

function TroubleNotice({ session }: { session: Session }): VNode | null {
  const { trouble, kept, path } = session;
  switch (trouble?.kind) {
    case "unnamed":
      return <Notice tone="error">Give the note a name.</Notice>;
    case "taken":
      return (
        <Notice tone="error" action={["Merge with it", () => session.join()]}>
          <a href={urlOf({ kind: "note", path })} target="_blank" rel="noopener">
            A note with this name
          </a>{" "}
          exists. Choose another name, or merge the two.
        </Notice>
      );
    case "deleted":
      return (
        <Notice tone="error" action={["Save as a new note", () => session.recreate()]}>
          This note is no longer here: it was deleted, replaced or hidden from you. If it is in the{" "}
          <a href="/trash" target="_blank" rel="noopener">
            trash
          </a>
          , you can restore it and save again.
        </Notice>
      );
    case "waiting":
      return (
        <Notice tone="warning" action={["Try now", () => session.retry()]}>
          {trouble.error?.message} {kept && "Your text is kept in this browser. "}The save will be tried
          again.
        </Notice>
      );
    default:
      return <Failure error={trouble?.error} />;
  }
}

export function Notices({ session }: { session: Session }): VNode {
  const { restoredAt, mergedWith, kept, dirty } = session;
  return (
    <div class="notices">
      <TroubleNotice session={session} />
      {!kept && (
        <Notice tone="warning">
          This browser has no room for a copy of your text, or forbids one. Save before you leave.
        </Notice>
      )}
      {restoredAt !== undefined && dirty && (
        <Notice action={["Discard them", () => confirmDiscard(session, () => location.reload())]}>
          Your unsaved changes from {moment(new Date(restoredAt).toISOString())} are back.
        </Notice>
      )}
      {mergedWith && (
        <Notice>
          The text now also has the changes that <bdi>{mergedWith}</bdi> saved.
        </Notice>
      )}
    </div>
  );
}
