// What `shapes.test.ts` runs both as it is and as the build rewrites it.
export { default as MarkdownIt } from "markdown-it";

export function spreads(source) {
  let reads = 0;
  const counted = {
    get read() {
      return ++reads;
    },
  };
  const { a, ...rest } = { ...source, a: 0 };
  const nested = { ...{ ...counted, ...source }, b: { ...(source ?? counted), reads } };
  return [a, rest, nested, nested.a, { ...source }, { first: 1, ...source }, reads];
}
