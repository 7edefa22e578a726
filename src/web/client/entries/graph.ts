import "../graph/graph.css";
import { query } from "../api.ts";
import { draw } from "../graph/draw.ts";
import { type Graph, layOut } from "../graph/layout.ts";
import { element } from "../parts/element.ts";
import { counted } from "../parts/format.ts";

const MOST_NOTES = 500;
/** One more than is drawn tells whether any are left out. */
const FETCHED = MOST_NOTES + 1;
const FIELDS = "nodes { path title url } edges { from to }";
const OF_FOLDER = `query FolderGraph($folder: String) { graph(folder: $folder, first: ${FETCHED}) { ${FIELDS} } }`;
const AROUND_NOTE = `query NoteGraph($path: String!, $depth: Int) {
  note(path: $path) { graph(depth: $depth, first: ${FETCHED}) { ${FIELDS} } }
}`;

const box = document.getElementById("graph") as HTMLElement;
const choice = document.querySelector("main select") as HTMLSelectElement;
const status = element("p", { role: "status" });
let underWay = new AbortController();

async function fetchGraph(signal: AbortSignal): Promise<Graph | undefined> {
  const path = box.dataset.centre;
  if (!path) return (await query<{ graph: Graph }>(OF_FOLDER, { folder: choice.value }, { signal })).graph;
  const variables = { path, depth: Number(choice.value) };
  return (await query<{ note: { graph: Graph } | null }>(AROUND_NOTE, variables, { signal })).note?.graph;
}

function show(graph: Graph | undefined): void {
  box.replaceChildren();
  status.textContent = "";
  if (!graph?.nodes.length) {
    box.append(
      element(
        "p",
        { className: "empty" },
        "There are no notes to draw. Notes appear here, joined by their [[links]].",
      ),
    );
    return;
  }
  const drawn = { ...graph, nodes: graph.nodes.slice(0, MOST_NOTES) };
  const layout = layOut(drawn, Math.min(2, box.clientWidth / box.clientHeight));
  draw(box, layout);
  const size = `${counted(layout.dots.length, "note")} and ${counted(layout.lines.length, "link")}`;
  const isCut = graph.nodes.length > MOST_NOTES;
  status.textContent = isCut
    ? `The first ${size}. Narrow the choice above, or open the graph from a note's page.`
    : `${size}. Drag to move, scroll or pinch to zoom, click to open.`;
}

async function refresh(): Promise<void> {
  underWay.abort();
  underWay = new AbortController();
  const { signal } = underWay;
  try {
    show(await fetchGraph(signal));
  } catch (error) {
    if (!signal.aborted) status.textContent = (error as Error).message;
  }
}

box.after(status);
choice.addEventListener("change", refresh);
void refresh();
