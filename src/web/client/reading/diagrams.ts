import { element } from "../parts/element.ts";

let drawn = 0;

/** Each diagram becomes an image, in which nothing can run and no style can reach the page. */
async function draw(source: HTMLElement): Promise<void> {
  const text = source.textContent ?? "";
  try {
    const { default: mermaid } = await import("mermaid");
    const dark = matchMedia("(prefers-color-scheme: dark)").matches;
    mermaid.initialize({ theme: dark ? "dark" : "neutral" });
    const { svg, width, height } = await mermaid.render(`diagram-${++drawn}`, text);
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    source.replaceWith(Object.assign(new Image(width, height), { src, alt: text, className: "diagram" }));
  } catch (error) {
    const textContent = `This diagram cannot be drawn. ${error instanceof Error ? error.message : error}`;
    source.after(element("p", { className: "notice warning", textContent }));
  }
}

/** Draws the Mermaid blocks of rendered Markdown. Mermaid is loaded only if there is one. */
export async function drawDiagrams(root: ParentNode): Promise<void> {
  for (const source of root.querySelectorAll<HTMLElement>("pre.mermaid")) await draw(source);
}
