import { html } from "hono/html";
import type { Actor } from "../../access/actor.ts";
import type { Reader } from "../../engine/capabilities.ts";
import { findMoved } from "../../files/files.ts";
import { listFolder } from "../../files/folders.ts";
import { noteUrlIn, urlOf } from "../../files/urls.ts";
import { findNote } from "../../notes/read.ts";
import type { Html } from "../layout.ts";
import { folderName, type Route, redirect } from "./view.ts";

/** Of the top folder, whose notes lie between its subfolders. */
const ENTRIES_READ = 10_000;

const DEPTH_CHOICE = html`<label>Links away <select name="depth"><option>1</option><option>2</option><option>3</option></select></label>`;

function folderChoice(db: Reader, actor: Actor): Html {
  const options = listFolder(db, actor, "", "", ENTRIES_READ)
    .filter(({ kind }) => kind === "folder")
    .map(({ path }) => html`<option value="${path}">${folderName(path)}</option>`);
  return html`<label>Folder <select name="folder"><option value="">All</option>${options}</select></label>`;
}

/** `/graph` shows the wiki, and `/graph/NAME` what is near one note. The script fetches the graph itself. */
export const graphRoute: Route = (db, actor, name) => {
  const centre = name === "" ? undefined : findNote(db, actor, `${name}.md`);
  if (name !== "" && !centre) {
    const moved = findMoved(db, actor, `${name}.md`);
    return moved && redirect(noteUrlIn("graph", moved.path));
  }
  const choice = centre ? DEPTH_CHOICE : folderChoice(db, actor);
  return {
    title: centre ? `Graph around ${centre.title}` : "Graph",
    frame: "wide",
    scripts: ["graph"],
    content: html`<div class="row spread titled"><h1>Graph${centre && html` around <a href="${urlOf(centre)}" dir="auto">${centre.title}</a>`}</h1>${choice}</div><div id="graph" data-centre="${centre?.path}"><noscript>The graph needs JavaScript. Each note's page lists its backlinks without it.</noscript></div>`,
  };
};
