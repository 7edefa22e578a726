import type { ComponentChildren, VNode } from "preact";
import { diffTexts } from "../../../history/diff.ts";
import { linesOf } from "../../../history/tokens.ts";
import { ask } from "../parts/dialogs.tsx";
import { Check } from "../parts/forms.tsx";
import type { Conflict, Merge } from "./requests.ts";

const CHOICES = { yours: "Keep yours", theirs: "Keep theirs", both: "Keep both" };

function chosen({ yours, theirs }: Conflict, choice: string | undefined): string {
  if (choice !== "both") return choice === "theirs" ? theirs : yours;
  const ending = /\r?\n/.exec(yours + theirs)?.[0] ?? "\n";
  const between = /^\uFEFF?$|\n$/.test(yours) || theirs === "" ? "" : ending;
  return yours + between + theirs.replace(/^\uFEFF/, "");
}

/** A text with the words marked that the other one lacks. */
function marked(text: string, other: string): ComponentChildren {
  if (text.trim() === "") return <i class="muted">Deleted</i>;
  const added = diffTexts(other, text)
    .hunks(0, Number.POSITIVE_INFINITY)
    .flatMap(({ lines }) => lines)
    .filter(({ kind }) => kind === "ADDED");
  const parts = new Map(added.map((line) => [line.newNumber, line.parts()]));
  return linesOf(text).map(
    (line, at) =>
      parts.get(at + 1)?.map(({ text, changed }) => (changed ? <mark key={text}>{text}</mark> : text)) ??
      line,
  );
}

interface OverlapProps {
  conflict: Conflict;
  name: string;
  title: string;
  author: string;
  /** The settled text before it. */
  before: string;
}

function Overlap({ conflict: { yours, theirs }, name, title, author, before }: OverlapProps): VNode {
  const above = before.trimEnd().slice(before.trimEnd().lastIndexOf("\n") + 1);
  return (
    <fieldset class="overlap">
      <legend>{title}</legend>
      {above && (
        <p class="muted">
          After <bdi>“{above}”</bdi>
        </p>
      )}
      <figure>
        <figcaption>Yours</figcaption>
        <pre dir="auto">{marked(yours, theirs)}</pre>
      </figure>
      <figure>
        <figcaption>
          Theirs, last saved by <bdi>{author}</bdi>
        </figcaption>
        <pre dir="auto">{marked(theirs, yours)}</pre>
      </figure>
      <div class="row">
        {Object.entries(CHOICES).map(([value, label]) => (
          <label key={value} class="button">
            <input type="radio" name={name} value={value} required /> {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** Shows each overlap side by side. Closing the dialog changes nothing. */
export function chooseSides({ note, regions }: Merge, done: (content: string, save: boolean) => void): void {
  const author = note.revisions.nodes[0]?.author ?? "someone else";
  const overlaps = regions.flatMap(({ conflict }, at) => (conflict ? { conflict, at } : []));
  ask({
    title: "Your changes overlap with someone else's",
    submit: "Merge",
    fields: (
      <>
        <p>
          This note was changed while you were writing. All else merges by itself, and their version stays in
          the history.
        </p>
        {overlaps.map(({ conflict, at }, place) => (
          <Overlap
            key={at}
            conflict={conflict}
            name={String(at)}
            title={`Overlap ${place + 1} of ${overlaps.length}`}
            author={author}
            before={regions[at - 1]?.text ?? ""}
          />
        ))}
        <Check name="review" label="Let me edit the result before it is saved" />
      </>
    ),
    onSubmit: (values) =>
      done(
        regions.map(({ text, conflict }, at) => (conflict ? chosen(conflict, values[at]) : text)).join(""),
        !values.review,
      ),
  });
}
