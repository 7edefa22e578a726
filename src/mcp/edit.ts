import { Refusal } from "../engine/errors.ts";
import { MAX_NOTE_BYTES } from "../notes/size.ts";

const MAX_OCCURRENCES = 10_000;

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean | undefined;
}

/** A model cannot see line endings or Unicode forms, so it is not held to the note's. */
function spellingsIn(text: string, wanted: string): string[] {
  const forms = [wanted, wanted.normalize("NFC"), wanted.normalize("NFD")];
  return [...new Set(forms.flatMap((form) => [withCrlf(form), form]))].filter((form) => text.includes(form));
}

function withCrlf(text: string): string {
  return text.replace(/\r?\n/g, "\r\n");
}

/** Whether what follows a text is more of its last letter: a decomposed accent, or the rest of a Korean syllable. */
function continuesLetter(text: string, following: string): boolean {
  const [end, next] = [text.slice(-4), following.slice(0, 1)];
  return (end + next).normalize() !== end.normalize() + next.normalize();
}

/** The pieces of a text that lie around each occurrence of one spelling. */
function splitAt(text: string, spelling: string): string[] {
  const [first = "", ...rest] = text.split(spelling, MAX_OCCURRENCES + 2);
  if (rest.length > MAX_OCCURRENCES) {
    throw new Refusal(
      "TOO_LARGE",
      `An oldText is in the note over ${MAX_OCCURRENCES} times. Make it longer.`,
    );
  }
  const pieces = [first];
  for (const piece of rest)
    pieces.push(continuesLetter(spelling, piece) ? pieces.pop() + spelling + piece : piece);
  return pieces;
}

/** Whether another occurrence begins inside the one at `start`, as "aa" does in "aaa". */
function overlapsItself(text: string, spelling: string, start: number): boolean {
  return (
    text.startsWith(spelling, start) &&
    text.slice(start + 1, start + 2 * spelling.length - 1).includes(spelling)
  );
}

function applyEdit(text: string, { oldText, newText, replaceAll }: Edit, name: string): string {
  const spellings = spellingsIn(text, oldText);
  const around = spellings.reduce((pieces, form) => pieces.flatMap((piece) => splitAt(piece, form)), [text]);
  if (around.length === 1) {
    throw new Refusal(
      "BAD_INPUT",
      `${name}.oldText is not in the note. Copy it exactly from read_note, with its spaces and Markdown.`,
    );
  }
  const overlaps = spellings.some((form) => overlapsItself(text, form, String(around[0]).length));
  if (!replaceAll && (around.length > 2 || overlaps)) {
    throw new Refusal(
      "BAD_INPUT",
      `${name}.oldText is in the note more than once. Add the text around it until it is unique, or set replaceAll.`,
    );
  }
  const replacement = text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? withCrlf(newText) : newText;
  const kept = around.reduce((length, piece) => length + piece.length, 0);
  if (kept + (around.length - 1) * replacement.length > MAX_NOTE_BYTES) {
    throw new Refusal("TOO_LARGE", `${name} would take the note past its limit of ${MAX_NOTE_BYTES} bytes.`);
  }
  return around.join(replacement);
}

/** Each edit sees the result of those before it. */
export function applyEdits(text: string, edits: Edit[]): string {
  return edits.reduce((current, edit, place) => applyEdit(current, edit, `edits[${place}]`), text);
}
