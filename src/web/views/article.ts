import { html, raw } from "hono/html";
import type { FileRow } from "../../files/files.ts";
import { noteUrlIn } from "../../files/urls.ts";
import type { Heading, Rendered } from "../../markdown/types.ts";
import type { Html } from "../layout.ts";
import { moment } from "./view.ts";

const MOST_HEADINGS = 200;
const LEVELS_LISTED = 3;
const OWN_TITLE = /^<h1\b.*?<\/h1>/s;
const LANGUAGE = /^[a-z]{2,3}(-[a-z\d]{2,8}){0,3}$/i;

function propertyList(properties: Rendered["properties"]): Html | false {
  const rows = properties.map(({ name, html: value }) => html`<dt>${name}</dt><dd>${raw(value)}</dd>`);
  return (
    rows.length > 0 &&
    html`<details class="properties"><summary>Properties</summary><dl>${rows}</dl></details>`
  );
}

/** A note's title, date, tags, properties and text. A note that opens with a first-level heading has its own title. */
export function article(note: FileRow, { html: text, properties }: Rendered): Html {
  const ownTitle = OWN_TITLE.exec(text)?.[0] ?? "";
  const named = (pattern: RegExp): string | undefined =>
    properties.find(({ name }) => pattern.test(name))?.html;
  const language = LANGUAGE.exec(named(/^lang(uage)?$/i) ?? "")?.[0];
  const others = properties.filter(({ name, html: value }) => value !== "" && !/^(title|tags?)$/i.test(name));
  const about = html`<div class="about"><span dir="ltr">Updated ${moment(note.updatedAt)}</span><a href="${noteUrlIn("graph", note.path)}" rel="nofollow">Graph</a>${raw(named(/^tags?$/i) ?? "")}${propertyList(others)}</div>`;
  const title = ownTitle ? raw(ownTitle) : html`<h1>${note.title}</h1>`;
  return html`<article id="note" class="prose" dir="auto"${language && html` lang="${language}"`} data-path="${note.path}" data-version="${note.version}">${title}${about}${raw(text.slice(ownTitle.length))}</article>`;
}

/** Undefined for a note that is too short to need one. */
export function tableOfContents({ html: text, headings }: Rendered): Html | undefined {
  const sections = headings.slice(OWN_TITLE.test(text) ? 1 : 0).filter((heading) => heading.text !== "");
  const levels = [...new Set(sections.map(({ level }) => level))].sort().slice(0, LEVELS_LISTED);
  const listed = sections.filter(({ level }) => levels.includes(level)).slice(0, MOST_HEADINGS);
  if (listed.length < 2) return undefined;
  const link = ({ id, level, text: title }: Heading): Html => {
    const depth = levels.indexOf(level);
    return html`<a href="#${encodeURIComponent(id)}"${depth > 0 && raw(` class="d${depth}"`)}>${title}</a>`;
  };
  return html`<nav id="contents" aria-label="On this page" popover><b>On this page</b>${listed.map(link)}</nav>`;
}
