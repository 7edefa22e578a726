import type { VNode } from "preact";
import { Field } from "../parts/forms.tsx";

/** A field named `timeZone`, which starts at the browser's own. */
export function TimeZone({ initial, hint }: { initial?: string; hint?: string }): VNode {
  const zone = initial ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <>
      <Field label="Time zone" name="timeZone" list="time-zones" defaultValue={zone} required hint={hint} />
      <datalist id="time-zones">
        {Intl.supportedValuesOf("timeZone").map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
