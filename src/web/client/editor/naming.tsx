import { Field } from "../parts/forms.tsx";
import { answerTo } from "../writing/agree.tsx";
import type { Session } from "./session.ts";

/** The note's path, for which a new note is first given a name. Undefined if the writer declines. */
export async function pathForFiles(session: Session): Promise<string | undefined> {
  if (session.named) return session.path;
  const hint = "Files are stored beside their note, so its folder decides who can read them.";
  const answer = await answerTo({
    title: "Name the note first",
    submit: "Attach",
    fields: (
      <Field
        label="Name, or Folder/Name"
        name="name"
        defaultValue={session.name}
        hint={hint}
        dir="auto"
        required
        pattern=".*[^\s\/]\s*"
      />
    ),
  });
  if (!answer) return undefined;
  session.rename(String(answer.name));
  return session.path;
}
