import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { query } from "../api.ts";
import { element } from "../parts/element.ts";
import { equipBlocks } from "../reading/blocks.ts";
import { drawDiagrams } from "../reading/diagrams.ts";
import { pauseFor } from "./pause.ts";

const PREVIEW =
  "query ($path: String!, $content: String!) { preview(path: $path, content: $content) { html propertiesHtml warnings } }";

interface Rendered {
  html: string;
  propertiesHtml: string;
  warnings: string[];
  /** The text that it shows. */
  doc: Text;
}

/** Keeps the blocks that are as they were, so that images, diagrams and players do not load again at each key. */
function patch(root: HTMLElement, html: string, sources: WeakMap<Node, string>): void {
  const template = element("template", { innerHTML: html });
  const next = [...template.content.childNodes];
  for (const node of next)
    sources.set(node, node instanceof Element ? node.outerHTML : String(node.textContent));
  const now = [...root.childNodes];
  const same = (a?: Node, b?: Node): boolean =>
    a !== undefined && b !== undefined && sources.get(a) === sources.get(b);
  let start = 0;
  while (same(now[start], next[start])) start++;
  let after: Node | null = null;
  while (Math.min(now.length, next.length) > start && same(now.at(-1), next.at(-1))) {
    after = now.pop() ?? null;
    next.pop();
  }
  for (const node of now.slice(start)) node.remove();
  for (const node of next.slice(start)) {
    if (!(node instanceof Element && node.matches("pre, table, :has(pre, table, .math-display)"))) {
      root.insertBefore(node, after);
      continue;
    }
    // These are dressed from outside, and a diagram even replaces its element, so a wrapper stands for them.
    const block = root.insertBefore(element("div", {}, node), after);
    sources.set(block, String(sources.get(node)));
    equipBlocks(block);
    void drawDiagrams(block);
  }
}

function tick(view: EditorView, box: HTMLInputElement): void {
  const line = view.state.doc.line(Number(box.dataset.line));
  const found = /\[([^[\]])\]/u.exec(line.text);
  if (!found) return;
  const from = line.from + found.index + 1;
  view.dispatch({ changes: { from, to: from + String(found[1]).length, insert: box.checked ? "x" : " " } });
}

/** The text as the server renders it. It follows the typing and the editor's scrolling. */
export function Preview({ view, path }: { view: EditorView; path: string }): VNode {
  const { doc } = view.state;
  const [{ rendered, error }, setState] = useState<{ rendered?: Rendered; error?: Error }>({});
  const [sources] = useState(() => new WeakMap<Node, string>());
  const pane = useRef<HTMLElement>(null);
  const prose = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const stop = new AbortController();
    const load = (): Promise<void> =>
      query<{ preview: Rendered }>(PREVIEW, { path, content: doc.toString() }, { signal: stop.signal }).then(
        ({ preview }) => setState({ rendered: { ...preview, doc } }),
        (error: Error) => setState((state) => (stop.signal.aborted ? state : { ...state, error })),
      );
    const timer = setTimeout(load, rendered || error ? pauseFor(doc.length) : 0);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [doc, path]);

  useLayoutEffect(() => {
    if (!rendered || !prose.current) return;
    patch(prose.current, rendered.propertiesHtml + rendered.html, sources);
    for (const box of prose.current.querySelectorAll<HTMLInputElement>("input[data-line]"))
      box.disabled = false;
    if (view.hasFocus) follow();
  }, [rendered]);

  useEffect(() => {
    view.scrollDOM.addEventListener("scroll", follow, { passive: true });
    return () => view.scrollDOM.removeEventListener("scroll", follow);
  }, []);

  function follow(): void {
    const { scrollTop, scrollHeight, clientHeight } = view.scrollDOM;
    if (!pane.current || scrollHeight <= clientHeight) return;
    const part = scrollTop / (scrollHeight - clientHeight);
    pane.current.scrollTop = part * (pane.current.scrollHeight - pane.current.clientHeight);
  }

  function onClick(event: MouseEvent): void {
    const target = event.target as Element;
    const link = target.closest("a");
    if (link && !link.getAttribute("href")?.startsWith("#")) link.target = "_blank";
    if (!target.matches("input[data-line]")) return;
    // Until the preview has caught up with added or removed lines, a box may name another task's.
    if (rendered?.doc.lines === view.state.doc.lines) tick(view, target as HTMLInputElement);
    else event.preventDefault();
  }

  return (
    // biome-ignore lint/a11y: it scrolls, so it must take the focus, and its clicks come from links and boxes
    <section class="preview" aria-label="Preview" tabIndex={0} ref={pane} onClick={onClick}>
      {error && doc.length > 0 && <p class="notice warning">The preview is out of date. {error.message}</p>}
      {rendered?.warnings.map((warning) => (
        <p key={warning} class="notice warning">
          {warning}
        </p>
      ))}
      {doc.length === 0 && <p class="muted">The note appears here as its readers will see it.</p>}
      <div class="prose" dir="auto" ref={prose} />
    </section>
  );
}
