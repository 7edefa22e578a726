import pLimit from "p-limit";

/** Does the work for every item, a few at a time. */
export async function each<T>(
  items: T[],
  atOnce: number,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const limit = pLimit(atOnce);
  await Promise.all(items.map((item) => limit(work, item)));
}
