import "../parts/parts.css";
import "../writing/writing.css";
import { isLetter } from "../keys.ts";
import { element } from "../parts/element.ts";
import { fetched } from "../parts/fetched.ts";
import { listenToButtons } from "../writing/buttons.ts";
import { draftsOf, isDraftOf, keptRemark, remarkSlot } from "../writing/drafts.ts";
import { enableTasks } from "../writing/tasks.ts";

// What a member can do on the page of a note, a folder or an attachment.

function remindOfDraft(note: HTMLElement, edit: HTMLAnchorElement): void {
  const subject = { id: String(edit.dataset.id), path: String(note.dataset.path) };
  if (!draftsOf(String(edit.dataset.owner)).some(({ draft }) => isDraftOf(draft, subject))) return;
  const link = element("a", { href: edit.href }, "Go on editing");
  note.before(
    element("p", { className: "notice" }, "You have unsaved changes to this note in this browser. ", link),
  );
}

function closeWhenLeft(menu: HTMLDetailsElement): void {
  addEventListener("click", ({ target }) => {
    if (target !== menu.firstElementChild) menu.open = false;
  });
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape") menu.open = false;
  });
}

function listenToKeys(edit: HTMLElement): void {
  addEventListener("keydown", (event) => {
    const { ctrlKey, metaKey, altKey, shiftKey, target } = event;
    const typing =
      (target as Element).matches("input, textarea, select") || document.querySelector("dialog:modal");
    if (isLetter(event, "e") && !(ctrlKey || metaKey || altKey || shiftKey || typing)) edit.click();
  });
}

function offerComments(section: HTMLElement, path: string): void {
  const { threads, id = "", owner = "" } = section.dataset;
  const root = section.lastElementChild as HTMLElement;
  const button = root.firstElementChild as HTMLElement;
  let begin = false;
  async function load(): Promise<void> {
    const { showComments } = await fetched(import("../writing/comments.tsx"));
    if (button.isConnected) showComments(root, { id, path, owner, begin });
  }
  button.addEventListener("click", () => {
    begin = true;
    void load();
  });
  if (threads !== "0" || keptRemark(remarkSlot(owner, "add", id)) !== null) void load();
}

listenToButtons();
document.querySelectorAll<HTMLDetailsElement>(".more-actions").forEach(closeWhenLeft);
const [note, edit, comments] = ["article#note", ".actions > [data-owner]", ".comments[data-threads]"].map(
  (selector) => document.querySelector<HTMLElement>(selector),
);
if (note && edit) {
  enableTasks(note, String(edit.dataset.id));
  remindOfDraft(note, edit as HTMLAnchorElement);
  listenToKeys(edit);
}
if (note && comments) offerComments(comments, String(note.dataset.path));
