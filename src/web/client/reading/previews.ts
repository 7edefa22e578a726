import { query } from "../api.ts";
import { element } from "../parts/element.ts";

const PREVIEW = "query LinkPreview($path: String!) { note(path: $path) { title html } }";
const NOTE_LINKS = ':is(#note, #backlinks) a[href^="/wiki/"]:not([href$="/"])';
const SHOW_AFTER_MS = 350;
const HIDE_AFTER_MS = 200;
const BLOCKS_SHOWN = 8;
const MARGIN = 8;

/** The note's opening, or the part that the link names. */
function excerpt(html: string, fragment: string): Element[] {
  const { content } = element("template", { innerHTML: html });
  const blocks = [...content.children];
  const named = content.getElementById(fragment);
  const start = Math.max(
    0,
    blocks.findIndex((block) => block.contains(named)),
  );
  for (const player of content.querySelectorAll("iframe, video, audio")) player.remove();
  for (const part of content.querySelectorAll("[id]")) part.removeAttribute("id");
  return blocks.slice(start, start + BLOCKS_SHOWN).filter((block) => block.parentNode);
}

async function cardFor(link: HTMLAnchorElement, signal: AbortSignal): Promise<HTMLElement | undefined> {
  const path = `${decodeURIComponent(link.pathname.slice("/wiki/".length))}.md`;
  const { note } = await query<{ note: { title: string; html: string } | null }>(
    PREVIEW,
    { path },
    { signal },
  );
  if (!note) return undefined;
  const blocks = excerpt(note.html, decodeURIComponent(link.hash.slice(1)));
  const title = blocks[0]?.tagName === "H1" ? [] : [element("h1", {}, note.title)];
  const text = element("div", { className: "prose", dir: "auto", inert: true }, ...title, ...blocks);
  return element(
    "div",
    { className: "link-preview", role: "tooltip", ariaLabel: `Preview of ${note.title}` },
    text,
  );
}

function placeBeside(card: HTMLElement, link: HTMLElement): void {
  const { left, top, bottom } = link.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = card;
  const above = bottom + height + MARGIN > innerHeight && top > innerHeight - bottom;
  card.style.left = `${Math.max(MARGIN, Math.min(left, document.documentElement.clientWidth - width - MARGIN))}px`;
  card.style.top = `${scrollY + (above ? top - height - MARGIN : bottom + MARGIN)}px`;
}

/** Shows the start of a linked note while the mouse or the keyboard rests on its link. */
export function offerPreviews(): void {
  let link: HTMLAnchorElement | null = null;
  let card: HTMLElement | undefined;
  let timer = 0;
  let underWay = new AbortController();

  function hide(): void {
    card?.remove();
    card = undefined;
  }

  async function show(shown: HTMLAnchorElement, signal: AbortSignal): Promise<void> {
    hide();
    // Without a preview, the link still works.
    card = await cardFor(shown, signal).catch(() => undefined);
    if (!card) return;
    document.body.append(card);
    placeBeside(card, shown);
  }

  function restOn(target: Element): void {
    const next = card?.contains(target) ? null : target.closest<HTMLAnchorElement>(NOTE_LINKS);
    if (next && next === link) return;
    link = next;
    clearTimeout(timer);
    underWay.abort();
    underWay = new AbortController();
    if (next) timer = setTimeout(show, SHOW_AFTER_MS, next, underWay.signal);
    else if (!card?.contains(target)) timer = setTimeout(hide, HIDE_AFTER_MS);
  }

  document.addEventListener("pointerover", ({ target, pointerType }) => {
    if (pointerType === "mouse") restOn(target as Element);
  });
  document.addEventListener("focusin", ({ target }) => {
    if ((target as Element).matches(":focus-visible")) restOn(target as Element);
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") hide();
  });
  addEventListener("pagehide", hide);
}
