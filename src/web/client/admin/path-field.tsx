import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../parts/data.ts";
import { Field, type FieldProps } from "../parts/forms.tsx";
import { useUniqueId } from "../parts/ids.ts";

const COMPLETIONS = `query ($typed: String!) {
  found: linkCompletions(from: "index.md", typed: $typed, first: 10) { nodes { path } } }`;

/** A field for an admin, which offers the paths of the files that match what is typed. */
export function PathField(props: FieldProps): VNode {
  const id = useUniqueId();
  const [typed, setTyped] = useState("");
  const found = useQuery<{ found: { nodes: { path: string }[] } }>(COMPLETIONS, { typed }).data?.found.nodes;
  return (
    <>
      <Field
        {...props}
        list={id}
        onInput={({ target }: Event) => setTyped((target as HTMLInputElement).value)}
      />
      <datalist id={id}>
        {[...new Set(found?.map(({ path }) => path))].map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </>
  );
}
