import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { mutate, newKey } from "../api.ts";
import { refresh } from "../parts/data.ts";
import { Form } from "../parts/forms.tsx";
import { keepRemark, keptRemark } from "./drafts.ts";

const LONGEST_COMMENT = 10_000;

interface ComposerProps {
  /** Names what is typed here, so that it is back after a reload. */
  slot: string;
  label: string;
  submit: string;
  initial?: string;
  /** A mutation that takes `$body`, and its other variables. */
  mutation: [text: string, variables: object];
  onClose(): void;
}

/** The form for a comment, a reply or a change to one. */
export function Composer({
  slot,
  label,
  submit,
  initial = "",
  mutation: [text, variables],
  onClose,
}: ComposerProps): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  // One key for as long as the text is the same, so that sending it again after a lost answer adds it once.
  const key = useRef(newKey());
  useLayoutEffect(() => {
    const kept = keptRemark(slot);
    if (field.current) field.current.value = kept ?? initial;
    if (kept === null) field.current?.focus();
  }, []);

  function close(): void {
    keepRemark(slot, "");
    onClose();
  }
  return (
    <Form
      submit={submit}
      others={
        <button type="button" onClick={close}>
          Cancel
        </button>
      }
      onSubmit={async ({ body }) => {
        await mutate(text, { ...variables, body }, { key: key.current });
        keepRemark(slot, "");
        await refresh();
        onClose();
      }}
    >
      <textarea
        ref={field}
        name="body"
        aria-label={label}
        placeholder={label}
        dir="auto"
        rows={3}
        maxLength={LONGEST_COMMENT}
        required
        onInput={({ currentTarget }) => {
          key.current = newKey();
          keepRemark(slot, currentTarget.value);
        }}
        onKeyDown={(event) =>
          event.key === "Enter" &&
          (event.ctrlKey || event.metaKey) &&
          event.currentTarget.form?.requestSubmit()
        }
      />
    </Form>
  );
}
