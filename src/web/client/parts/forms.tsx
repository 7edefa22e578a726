import type { ComponentChildren, InputHTMLAttributes, VNode } from "preact";
import { useState } from "preact/hooks";
import { Failure } from "./failure.tsx";
import { useUniqueId } from "./ids.ts";

/** A form's values by name. An unticked box has none. */
export type Values = Record<string, string | undefined>;

interface Work {
  busy: boolean;
  error?: Error;
  done?: boolean;
}

/** The state of something that the user sets off, and the function that does so unless it is under way. */
export function useWork(): [Work, (work: () => unknown) => Promise<void>] {
  const [state, setState] = useState<Work>({ busy: false });
  async function run(work: () => unknown): Promise<void> {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false, done: true });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
  }
  return [state, run];
}

interface FormProps {
  submit: string;
  onSubmit(values: Values, form: HTMLFormElement): unknown;
  /** Shown after success, until the next edit. */
  done?: string;
  danger?: boolean;
  /** The fields and the button share a line. */
  inline?: boolean;
  /** Buttons beside the one that submits. */
  others?: ComponentChildren;
  children?: ComponentChildren;
}

/** What was typed stays in it after a failure. */
export function Form({ submit, onSubmit, done, danger, inline, others, children }: FormProps): VNode {
  const [work, run] = useWork();
  const [edited, setEdited] = useState(false);
  const button = (
    <button
      type="submit"
      class={inline ? "" : danger ? "primary danger" : "primary"}
      aria-disabled={work.busy}
    >
      {submit}
    </button>
  );
  return (
    <form
      class="stack"
      onInput={() => setEdited(true)}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        setEdited(false);
        void run(() => onSubmit(Object.fromEntries(new FormData(form)) as Values, form));
      }}
    >
      {inline ? (
        <div class="inline">
          {children}
          {button}
        </div>
      ) : (
        children
      )}
      <Failure error={work.error} />
      {!inline && (
        <div class="row">
          {button}
          {others}
          <span role="status" class="muted">
            {work.done && !edited && done}
          </span>
        </div>
      )}
    </form>
  );
}

export type FieldProps = { label: string; hint?: ComponentChildren; name: string } & Record<string, unknown>;

/** Other properties go to the input. */
export function Field({ label, hint, ...input }: FieldProps): VNode {
  const id = useUniqueId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        autocomplete="off"
        {...(input as InputHTMLAttributes)}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface ChoiceProps {
  label: string;
  name: string;
  /** Their texts by value. */
  choices: Record<string, string>;
  initial?: string;
  onChange?(value: string): void;
}

export function Choice({ label, name, choices, initial, onChange }: ChoiceProps): VNode {
  const id = useUniqueId();
  const [value, setValue] = useState(initial ?? Object.keys(choices)[0]);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        name={name}
        value={value}
        onChange={({ currentTarget }) => {
          setValue(currentTarget.value);
          onChange?.(currentTarget.value);
        }}
      >
        {Object.entries(choices).map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Check({ label, name, initial }: { label: string; name: string; initial?: boolean }): VNode {
  return (
    <label class="check">
      <input type="checkbox" name={name} defaultChecked={initial} /> <bdi>{label}</bdi>
    </label>
  );
}

interface SwitchProps {
  label: string;
  hint: ComponentChildren;
  on: boolean;
  onChange(on: boolean): unknown;
}

/** A box that takes effect at once. */
export function Switch({ label, hint, on, onChange }: SwitchProps): VNode {
  const [work, run] = useWork();
  return (
    <div>
      <label class="check">
        <input type="checkbox" checked={work.busy ? !on : on} onChange={() => run(() => onChange(!on))} />
        <span>
          {label} <small class="hint">{hint}</small>
        </span>
      </label>
      <Failure error={work.error} />
    </div>
  );
}
