import { Refusal } from "../engine/errors.ts";

export const USUAL_PAGE = 50;
export const MAX_PAGE = 1000;

export interface PageArgs {
  first?: number | null | undefined;
  after?: string | null | undefined;
}

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface CountedPage<Node> extends Page<Node> {
  /** Called only if the count is asked for. */
  count(): number;
}

export interface Listing<Node, Position extends string | number> {
  /** The position before the first item. */
  start: Position;
  fetch(after: Position, limit: number): Node[];
  positionOf(node: Node, placeInPage: number, after: Position): Position;
}

export function pageSize({ first }: PageArgs): number {
  const size = first ?? USUAL_PAGE;
  if (size < 0) throw new Refusal("BAD_INPUT", "`first` cannot be negative.");
  if (size > MAX_PAGE) throw new Refusal("TOO_LARGE", `\`first\` can be at most ${MAX_PAGE}.`);
  return size;
}

function cursorFor(position: string | number): string {
  return Buffer.from(`${(typeof position)[0]}${position}`).toString("base64url");
}

function positionIn<Position extends string | number>(cursor: string, start: Position): Position {
  const text = Buffer.from(cursor, "base64url").toString().slice(1);
  const position = typeof start === "string" ? text : Math.abs(Number.parseInt(text, 10));
  if (cursorFor(position) !== cursor || (typeof position === "number" && !Number.isSafeInteger(position))) {
    throw new Refusal("BAD_INPUT", "`after` is not a cursor of this list.");
  }
  return position as Position;
}

export function page<Node, Position extends string | number>(
  args: PageArgs,
  { start, fetch, positionOf }: Listing<Node, Position>,
): Page<Node> {
  const size = pageSize(args);
  const after = args.after ? positionIn(args.after, start) : start;
  const fetched = fetch(after, size + 1);
  const nodes = fetched.slice(0, size);
  const last = nodes.at(-1);
  const endCursor = last === undefined ? null : cursorFor(positionOf(last, nodes.length - 1, after));
  return { nodes, pageInfo: { hasNextPage: fetched.length > size, endCursor } };
}

/** A list in ascending order of id. */
export function oldestFirst<Node extends { id: number }>(
  args: PageArgs,
  fetch: (after: number, limit: number) => Node[],
): Page<Node> {
  return page<Node, number>(args, { start: 0, fetch, positionOf: ({ id }) => id });
}

/** A list in descending order of id. */
export function newestFirst<Node extends { id: number }>(
  args: PageArgs,
  fetch: (before: number, limit: number) => Node[],
): Page<Node> {
  return page<Node, number>(args, { start: Number.MAX_SAFE_INTEGER, fetch, positionOf: ({ id }) => id });
}

/** A list in order of a text that is unique in it. */
export function alphabetical<Node>(
  args: PageArgs,
  fetch: (after: string, limit: number) => Node[],
  positionOf: (node: Node) => string,
): Page<Node> {
  return page<Node, string>(args, { start: "", fetch, positionOf });
}
