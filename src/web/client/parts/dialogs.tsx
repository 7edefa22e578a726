import { type ComponentChildren, render, type VNode } from "preact";
import { useState } from "preact/hooks";
import { Failure } from "./failure.tsx";
import { Form, useWork, type Values } from "./forms.tsx";
import { newId, useUniqueId } from "./ids.ts";

/** Shows a modal dialog, which lives apart from the page's own components. */
export function openDialog(title: string, content: (close: () => void) => ComponentChildren): void {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const id = newId();
  const close = (): void => dialog.close();
  dialog.className = "sheet";
  dialog.setAttribute("aria-labelledby", id);
  dialog.addEventListener("close", () => {
    render(null, dialog);
    dialog.remove();
  });
  render(
    <>
      <h2 id={id}>{title}</h2>
      <div class="stack">{content(close)}</div>
      <button type="button" class="quiet close" aria-label="Close" onClick={close}>
        ✕
      </button>
    </>,
    dialog,
  );
  dialog.showModal();
}

export function showUntilDone(title: string, content: ComponentChildren): void {
  openDialog(title, (close) => (
    <>
      {content}
      <div class="row">
        <button type="button" class="primary" onClick={close}>
          Done
        </button>
      </div>
    </>
  ));
}

export function showFailure(title: string, error: unknown): void {
  openDialog(title, () => <Failure error={error as Error} />);
}

export interface Question {
  title: string;
  submit: string;
  danger?: boolean;
  fields: ComponentChildren;
  onSubmit(values: Values): unknown;
}

/** A form in a dialog, which closes once it has succeeded. */
export function ask({ title, fields, onSubmit, ...button }: Question): void {
  openDialog(title, (close) => (
    <Form
      {...button}
      others={
        <button type="button" onClick={close}>
          Cancel
        </button>
      }
      onSubmit={async (values) => {
        await onSubmit(values);
        close();
      }}
    >
      {fields}
    </Form>
  ));
}

/** Asks before something that cannot be undone. */
export function confirm(title: string, effect: string, submit: string, onSubmit: () => unknown): void {
  ask({ title, submit, danger: true, fields: <p>{effect}</p>, onSubmit });
}

interface ActionProps {
  onClick(): unknown;
  class?: string;
  children: ComponentChildren;
}

/** A button whose work may take a while, or fail. */
export function Action({ onClick, children, class: style }: ActionProps): VNode {
  const [{ busy }, run] = useWork();
  async function act(): Promise<void> {
    try {
      await onClick();
    } catch (error) {
      showFailure("That did not work", error);
    }
  }
  return (
    <button type="button" class={style} aria-disabled={busy} onClick={() => run(act)}>
      {children}
    </button>
  );
}

/** Text to take elsewhere, with a button that copies it. */
export function Copyable({ label, text }: { label: string; text: string }): VNode {
  const id = useUniqueId();
  const [copied, setCopied] = useState<string>();
  const lines = text.split("\n").length;
  function copy(button: HTMLElement): void {
    (button.previousElementSibling as HTMLTextAreaElement).select();
    // `navigator.clipboard` is missing over plain HTTP.
    if (document.execCommand("copy")) setCopied(text);
  }
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="copyable">
        <textarea
          id={id}
          readOnly
          value={text}
          dir="ltr"
          rows={Math.max(lines, 2)}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <button type="button" onClick={({ currentTarget }) => copy(currentTarget)}>
          {copied === text ? "Copied" : "Copy"}
        </button>
      </div>
    </div>
  );
}

/** Shows a secret that the server will not give again. */
export function reveal(
  title: string,
  label: string,
  text: string,
  advice: string,
  more?: ComponentChildren,
): void {
  showUntilDone(
    title,
    <>
      <Copyable label={label} text={text} />
      <p>{advice} This is not shown again.</p>
      {more}
    </>,
  );
}
