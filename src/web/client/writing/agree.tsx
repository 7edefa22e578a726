import { useLayoutEffect } from "preact/hooks";
import { ApiError, mutate } from "../api.ts";
import { ask, type Question } from "../parts/dialogs.tsx";
import type { Values } from "../parts/forms.tsx";

function OnClose({ run }: { run(): void }): null {
  useLayoutEffect(() => run, []);
  return null;
}

/** What a dialog's form was sent with. Undefined if it was closed in any other way. */
export function answerTo(question: Omit<Question, "onSubmit">): Promise<Values | undefined> {
  return new Promise((resolve) => {
    const fields = (
      <>
        {question.fields}
        <OnClose run={() => resolve(undefined)} />
      </>
    );
    ask({ ...question, fields, onSubmit: resolve });
  });
}

export async function agrees(title: string, effect: string, submit: string): Promise<boolean> {
  return (await answerTo({ title, submit, danger: true, fields: <p>{effect}</p> })) !== undefined;
}

/** Runs a mutation that takes `$confirm`, and asks first if it would show something to more people. */
export async function mutateWithCare<Data>(text: string, variables: object): Promise<Data | undefined> {
  try {
    return await mutate<Data>(text, { ...variables, confirm: false });
  } catch (error) {
    if (!(error instanceof ApiError && error.extensions.needsConfirmation)) throw error;
    const effect = error.message.replace(/ Nothing was changed\. [^"]*$/, "");
    if (!(await agrees("Show it to more people?", effect, "Go ahead"))) return undefined;
    return mutate<Data>(text, { ...variables, confirm: true });
  }
}
