import { mutate } from "../api.ts";
import { fetched } from "../parts/fetched.ts";
import { outdated, SAME_FILE } from "./outdated.ts";

const SET_TASK = `mutation ($path: String!, $id: ID!, $line: Int!, $done: Boolean!, $base: Int!) {
  ${SAME_FILE} setTask(path: $path, line: $line, done: $done, baseVersion: $base) { version } }`;

function show(box: HTMLInputElement, done: boolean): void {
  box.checked = done;
  box.ariaLabel = done ? "Done" : "To do";
  box.closest("li")?.setAttribute("data-task", done ? "x" : " ");
}

/** Lets the reader tick a note's tasks. Ticks are saved in turn, since each starts from the one before. */
export function enableTasks(note: HTMLElement, id: string): void {
  let turn = Promise.resolve();
  let unsaved = 0;

  async function save(box: HTMLInputElement, done: boolean): Promise<void> {
    const { path, version } = note.dataset;
    const tick = { id, path, line: Number(box.dataset.line), done, base: Number(version) };
    try {
      note.dataset.version = String(
        (await mutate<{ setTask: { version: number } }>(SET_TASK, tick).catch(outdated)).setTask.version,
      );
      box.defaultChecked = done;
    } catch (error) {
      show(box, box.defaultChecked);
      const { showFailure } = await fetched(import("../parts/dialogs.tsx"));
      if (!document.querySelector("dialog:modal")) showFailure("The task was not saved", error);
    }
  }

  for (const box of note.querySelectorAll<HTMLInputElement>("input[data-line]")) {
    box.disabled = false;
    box.addEventListener("change", () => {
      const done = box.checked;
      show(box, done);
      unsaved++;
      turn = turn
        .then(() => save(box, done))
        .catch(reportError)
        .finally(() => unsaved--);
    });
  }
  addEventListener("beforeunload", (event) => unsaved > 0 && event.preventDefault());
}
