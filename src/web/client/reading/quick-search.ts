import { parentOf } from "../../../files/paths.ts";
import { query } from "../api.ts";
import { isLetter, ON_APPLE } from "../keys.ts";
import { element } from "../parts/element.ts";

interface Hit {
  note: { title: string; path: string; url: string };
  snippet: { text: string; match: boolean }[];
}

const SEARCH = `query QuickSearch($text: String!) {
  search(query: $text, first: 8) { nodes { note { title path url } snippet { text match } } }
}`;
const PAUSE_MS = 60;
const HINT = matchMedia("(pointer: coarse)").matches
  ? "Tap outside to close"
  : "↑ ↓ to choose, Enter to open, Esc to close";

function option(href: string, ...content: (Node | string)[]): HTMLAnchorElement {
  return element("a", { href, role: "option", tabIndex: -1 }, ...content);
}

function hitOption({ note, snippet }: Hit): HTMLAnchorElement {
  const words = snippet.map(({ text, match }) => (match ? element("mark", {}, text) : text));
  return option(
    note.url,
    element("b", { dir: "auto" }, note.title),
    " ",
    element("small", { dir: "auto" }, parentOf(note.path)),
    element("p", { dir: "auto" }, ...words),
  );
}

/** Returns the function that opens the dialog. */
function searchDialog(): () => void {
  const input = element("input", {
    role: "combobox",
    ariaLabel: "Search",
    ariaExpanded: "false",
    placeholder: "Search notes",
    dir: "auto",
    autocomplete: "off",
    enterKeyHint: "go",
  });
  const list = element("div", { id: "hits", role: "listbox", ariaLabel: "Results", hidden: true });
  const status = element("p", { role: "status" }, HINT);
  const dialog = element("dialog", { className: "quick-search", ariaLabel: "Search" }, input, list, status);
  input.setAttribute("aria-controls", list.id);
  document.body.append(dialog);

  let options: HTMLAnchorElement[] = [];
  let chosen = 0;
  let underWay = new AbortController();
  let answered = Promise.resolve();

  function choose(index: number): void {
    chosen = (index + options.length) % options.length;
    for (const [place, each] of options.entries()) each.ariaSelected = String(place === chosen);
    input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
    options[chosen]?.scrollIntoView({ block: "nearest" });
  }

  function show(found: HTMLAnchorElement[], message: string): void {
    options = found.map((each, place) => Object.assign(each, { id: `hit-${place}` }));
    list.replaceChildren(...options);
    list.hidden = options.length === 0;
    input.ariaExpanded = String(!list.hidden);
    status.textContent = message;
    choose(0);
  }

  async function find(text: string, signal: AbortSignal): Promise<void> {
    if (text === "") return show([], HINT);
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    try {
      const { nodes } = (await query<{ search: { nodes: Hit[] } }>(SEARCH, { text }, { signal })).search;
      if (nodes.length === 0) return show([], `Nothing matches “${text}”.`);
      show(
        [...nodes.map(hitOption), option(`/search?q=${encodeURIComponent(text)}`, "Show all results")],
        HINT,
      );
    } catch (error) {
      if (!signal.aborted) show([], (error as Error).message);
    }
  }

  input.addEventListener("input", () => {
    underWay.abort();
    underWay = new AbortController();
    answered = find(input.value.trim(), underWay.signal);
  });
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    // Someone who types faster than the answers come means the results of all that they typed.
    await answered;
    if (step === 0) options[chosen]?.click();
    else choose(chosen + step);
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || (target as Element).closest("a")) dialog.close();
  });

  return () => {
    dialog.showModal();
    input.select();
  };
}

export function offerQuickSearch(): void {
  const button = document.querySelector<HTMLElement>(".search-button");
  if (!button) return;
  let open: (() => void) | undefined;
  const start = (event: Event): void => {
    event.preventDefault();
    open ??= searchDialog();
    open();
  };
  button.append(element("kbd", { ariaHidden: "true" }, ON_APPLE ? "⌘K" : "Ctrl K"));
  button.addEventListener("click", start);
  addEventListener("keydown", (event) => {
    const plain = !event.shiftKey && !event.altKey && !event.defaultPrevented;
    if (isLetter(event, "k") && plain && (event.ctrlKey || event.metaKey)) start(event);
  });
}
