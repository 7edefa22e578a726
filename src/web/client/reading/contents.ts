import { element } from "../parts/element.ts";

/** A heading this near the top of the window counts as reached. */
const READING_LINE = 100;

/** Marks the section that is being read in the table of contents. */
export function followContents(): void {
  const contents = document.getElementById("contents");
  if (!contents) return;
  const links = [...contents.querySelectorAll("a")];
  const isReached = ({ hash }: HTMLAnchorElement): boolean => {
    const heading = document.getElementById(decodeURIComponent(hash.slice(1)));
    return Boolean(heading?.offsetHeight && heading.getBoundingClientRect().top < READING_LINE);
  };
  const mark = (): void => {
    const current = links.findLast(isReached);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
    if (current) contents.scrollTop = current.offsetTop - contents.clientHeight / 2;
  };
  addEventListener("scroll", mark, { passive: true });
  mark();
  contents.addEventListener("click", () => contents.togglePopover(false));
}

/** Gives each heading a link to itself, for pointing someone at a section. */
export function linkHeadings(note: HTMLElement): void {
  for (const heading of note.querySelectorAll(":is(h2, h3, h4, h5, h6)[id]"))
    heading.append(
      element("a", { className: "anchor", href: `#${heading.id}`, ariaHidden: "true", tabIndex: -1 }),
    );
}
