import { useEffect, useState } from "preact/hooks";
import { mutate, query } from "../api.ts";

const POLL_MS = 1000;
const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

const reloads = new Set<() => Promise<void>>();

/** Loads again all that the page shows. */
export async function refresh(): Promise<void> {
  await Promise.all([...reloads].map((reload) => reload()));
}

/** Runs a mutation, and resolves once the page shows its effect. */
export async function change<Data>(text: string, variables: object = {}): Promise<Data> {
  const data = await mutate<Data>(text, variables);
  await refresh();
  return data;
}

/** What last arrived stays in `data` while it is loaded again, and beside an error. */
export interface Loading<Data> {
  data?: Data;
  error?: Error;
}

/** Loads when `key` changes and after each `change`, and every second while the data is `unsettled`. */
export function useLoad<Data>(
  key: unknown,
  load: () => Promise<Data>,
  unsettled?: (data: Data) => boolean,
): Loading<Data> {
  const [state, setState] = useState<Loading<Data>>({});
  useEffect(() => {
    let latest = 0;
    let timer: number | undefined;
    function abandon(): number {
      clearTimeout(timer);
      return ++latest;
    }
    async function reload(): Promise<void> {
      const turn = abandon();
      const result: Loading<Data> = await load().then(
        (data) => ({ data }),
        (error: Error) => ({ error }),
      );
      if (turn !== latest) return;
      setState(({ data }) => ({ data, ...result }));
      if (result.data && unsettled?.(result.data)) timer = setTimeout(reload, POLL_MS);
    }
    reloads.add(reload);
    void reload();
    return () => {
      reloads.delete(reload);
      abandon();
    };
  }, [JSON.stringify(key)]);
  return state;
}

export function useQuery<Data>(
  text: string,
  variables: object = {},
  unsettled?: (data: Data) => boolean,
): Loading<Data> {
  return useLoad([text, variables], () => query<Data>(text, variables), unsettled);
}

interface Connection<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor: string };
}

/** A paged field of the API. */
export interface Listing {
  /** The field that holds it, with its arguments, unless it is a root field. */
  within?: string;
  field: string;
  /** Its own arguments, besides `first` and `after`. */
  filter?: string;
  /** The variables' declarations. */
  declare?: string;
  variables?: object;
  select: string;
}

export interface Items<Item> {
  items: Item[];
  more: boolean;
}

/** The first `count` items, or all of them. */
export async function fetchItems<Item>(
  listing: Listing,
  count = Number.POSITIVE_INFINITY,
): Promise<Items<Item>> {
  const { within, field, filter = "", declare = "", variables, select } = listing;
  const page = `page: ${field}(first: $first, after: $after ${filter}) { nodes { ${select} } ${PAGE_INFO} }`;
  const text = `query ($first: Int, $after: String ${declare}) { ${within ? `within: ${within} { ${page} }` : page} }`;
  type Holder = { page?: Connection<Item> };
  const items: Item[] = [];
  for (let after: string | null = null; ; ) {
    const first = Math.min(count - items.length, 200);
    const data: Holder & { within?: Holder | null } = await query(text, { ...variables, first, after });
    const found = (data.within ?? data).page;
    if (!found) throw new Error("This is no longer here. Reload the page to see what has become of it.");
    items.push(...found.nodes);
    if (!found.pageInfo.hasNextPage) return { items, more: false };
    if (items.length >= count) return { items, more: true };
    after = found.pageInfo.endCursor;
  }
}

/** Every item, for a list to choose from. Empty until they have arrived. */
export function useAll<Item>(listing: Listing): Item[] {
  return useLoad(listing, () => fetchItems<Item>(listing)).data?.items ?? [];
}
