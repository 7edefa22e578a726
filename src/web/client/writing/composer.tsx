import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { mutate, newKey } from "../api.ts";
import { refresh } from "../parts/data.ts";
import { Form, type Values } from "../parts/forms.tsx";
import { onSignOut } from "../signing-out.ts";
import { keepRemark, keptRemark } from "./drafts.ts";
import { outdated } from "./outdated.ts";

const LONGEST_COMMENT = 10_000;

interface ComposerProps {
  /** From `remarkSlot`. */
  slot: string;
  owner: string;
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
  owner,
  label,
  submit,
  initial = "",
  mutation: [text, variables],
  onClose,
}: ComposerProps): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  // One key for as long as the text is the same, so that sending it again after a lost answer adds it once.
  const key = useRef(newKey());
  const typed = useRef("");
  const [sending, setSending] = useState(false);
  const [stored, setStored] = useState(true);
  useLayoutEffect(() => {
    const kept = keptRemark(slot);
    if (field.current) field.current.value = kept ?? initial;
    if (kept === null) field.current?.focus();
  }, []);

  // Once more on leaving, since another tab may have used the slot meanwhile.
  useLayoutEffect(() => {
    const keep = (event: Event): void => {
      if (typed.current !== "" && !keepRemark(slot, typed.current)) event.preventDefault();
    };
    onSignOut(owner, () => remember(""));
    addEventListener("beforeunload", keep);
    return () => removeEventListener("beforeunload", keep);
  }, []);

  function remember(text: string): void {
    typed.current = text;
    setStored(keepRemark(slot, text));
  }

  function close(): void {
    remember("");
    onClose();
  }

  async function send({ body }: Values): Promise<void> {
    // What is typed from here on would be neither sent nor kept.
    setSending(true);
    try {
      await mutate(text, { ...variables, body }, { key: key.current }).catch(outdated);
      remember("");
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
          remember(currentTarget.value);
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
