import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { mutate, newKey } from "../api.ts";
import { refresh } from "../parts/data.ts";
import { Form, type Values } from "../parts/forms.tsx";
import { keepRemark, keptRemark } from "./drafts.ts";
import { outdated } from "./outdated.ts";

const LONGEST_COMMENT = 10_000;

interface ComposerProps {
  /** From `remarkSlot`. */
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
  const [sending, setSending] = useState(false);
  const [stored, setStored] = useState(true);
  useLayoutEffect(() => {
    const kept = keptRemark(slot);
    if (field.current) field.current.value = kept ?? initial;
    if (kept === null) field.current?.focus();
  }, []);

  useLayoutEffect(() => {
    const askFirst = (event: Event): unknown => stored || event.preventDefault();
    addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, [stored]);

  function close(): void {
    keepRemark(slot, "");
    onClose();
  }

  async function send({ body }: Values): Promise<void> {
    // What is typed from here on would be neither sent nor kept.
    setSending(true);
    try {
      await mutate(text, { ...variables, body }, { key: key.current }).catch(outdated);
      keepRemark(slot, "");
      await refresh();
      onClose();
    } finally {
      setSending(false);
    }
  }
  return (
    <Form
      submit={submit}
      others={
        <button type="button" onClick={close}>
          Cancel
        </button>
      }
      onSubmit={send}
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
        readOnly={sending}
        onInput={({ currentTarget }) => {
          key.current = newKey();
          setStored(keepRemark(slot, currentTarget.value));
        }}
        onKeyDown={(event) =>
          event.key === "Enter" &&
          (event.ctrlKey || event.metaKey) &&
          event.currentTarget.form?.requestSubmit()
        }
      />
      {!stored && (
        <p class="notice warning" role="alert">
          This browser cannot keep the comment. Send it before you leave the page.
        </p>
      )}
    </Form>
  );
}
