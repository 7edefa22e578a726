import { parentOf, withoutMd } from "../../../files/paths.ts";
import { attachmentPageUrl } from "../../page-paths.ts";
import { inReadingOrder } from "../../reading-order.ts";
import { query } from "../api.ts";
import { element } from "../parts/element.ts";
import { type Entry, type Listing, recall, remember } from "./tree-memory.ts";

const FOLDER = `query Tree($path: String!, $after: String) {
  folder(path: $path, first: 200, after: $after) { nodes { kind path title url } pageInfo { hasNextPage endCursor } }
}`;

async function fetchListing(path: string, after: string | null = null): Promise<Listing> {
  return (await query<{ folder: Listing }>(FOLDER, { path, after })).folder;
}

/** The entries that lead down to a note, or to a folder with its closing slash. */
function trailTo(place: string): Entry[] {
  const names = place.split("/");
  return names.flatMap((name, depth): Entry[] => {
    const path = names.slice(0, depth + 1).join("/");
    if (depth < names.length - 1) return [{ kind: "FOLDER", path, title: name, url: "" }];
    return name ? [{ kind: "NOTE", path, title: withoutMd(name), url: location.pathname }] : [];
  });
}

/** Only open folders are fetched, a page at a time, so the wiki's size does not matter. */
function growTree(root: HTMLElement): void {
  const { viewer = "", place = "" } = root.dataset;
  const memory = recall(viewer);
  const trail = trailTo(place);
  for (const { kind, path } of trail)
    if (kind === "FOLDER" && !memory.open.has(path)) memory.open.set(path, null);
  let revealed = false;

  function reveal(): void {
    const current = root.querySelector("[aria-current]");
    if (revealed || !current) return;
    revealed = true;
    const [row, view] = [current.getBoundingClientRect(), root.getBoundingClientRect()];
    if (row.top < view.top || row.bottom > view.bottom)
      root.scrollTop += row.top - view.top - view.height / 3;
  }

  function folderRow({ path, title }: Entry): HTMLElement {
    const list = element("ul");
    const summary = element("summary", { title }, element("bdi", {}, title));
    const details = element("details", { open: memory.open.has(path) }, summary, list);
    if (details.open) void fill(list, path);
    summary.addEventListener("click", () => {
      if (details.open) memory.open.delete(path);
      else void fill(list, path);
    });
    return details;
  }

  function row(entry: Entry): HTMLElement {
    const { kind, path, title, url } = entry;
    if (kind === "FOLDER") return element("li", {}, folderRow(entry));
    const href = kind === "ATTACHMENT" && "member" in root.dataset ? attachmentPageUrl(path) : url;
    const ariaCurrent = path === place ? "page" : null;
    return element("li", {}, element("a", { href, title, ariaCurrent }, element("bdi", {}, title)));
  }

  function action(text: string, act: () => void): HTMLElement {
    const button = element("button", { className: "quiet" }, text);
    button.addEventListener("click", act, { once: true });
    return element("li", {}, button);
  }

  function draw(list: HTMLElement, folder: string, { nodes, pageInfo }: Listing): void {
    if (!pageInfo.hasNextPage) {
      list.replaceChildren(...inReadingOrder(nodes).map(row));
      return;
    }
    // In a long folder, the way to the open page stays at the end until its turn comes.
    const step = trail.find(({ path }) => parentOf(path) === folder);
    const pinned = step ? row(step) : element("li", { hidden: true });
    const add = (entries: Entry[], { hasNextPage, endCursor }: Listing["pageInfo"]): void => {
      if (entries.some(({ path }) => path === step?.path)) pinned.hidden = true;
      pinned.before(...entries.map(row));
      if (!hasNextPage) return;
      const more = action("Show more", async () => {
        const next = await fetchListing(folder, endCursor).catch(() => ({
          nodes: [],
          pageInfo: { hasNextPage, endCursor },
        }));
        add(next.nodes, next.pageInfo);
        more.nextElementSibling?.querySelector<HTMLElement>("a, summary, button")?.focus();
        more.remove();
      });
      pinned.before(more);
    };
    list.replaceChildren(pinned);
    add(nodes, pageInfo);
  }

  async function fill(list: HTMLElement, folder: string): Promise<void> {
    const known = memory.open.get(folder) ?? null;
    memory.open.set(folder, known);
    if (known) draw(list, folder, known);
    try {
      const listing = await fetchListing(folder);
      if (memory.open.has(folder)) memory.open.set(folder, listing);
      if (JSON.stringify(listing) !== JSON.stringify(known)) draw(list, folder, listing);
      reveal();
    } catch {
      if (!known) list.replaceChildren(action("Not loaded. Try again", () => fill(list, folder)));
    }
  }

  void fill(root, "");
  root.scrollTop = memory.scroll;
  reveal();
  root.addEventListener("scroll", () => {
    memory.scroll = root.scrollTop;
  });
  addEventListener("pagehide", () => remember(memory));
}

/** Waits until the sidebar shows, which on a phone may be never. */
export function showTree(): void {
  const root = document.getElementById("tree");
  if (!root) return;
  const observer = new ResizeObserver(() => {
    if (root.offsetWidth === 0) return;
    observer.disconnect();
    growTree(root);
  });
  observer.observe(root);
}
