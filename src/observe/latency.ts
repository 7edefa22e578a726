/** Buckets for each doubling, so a percentile is within a tenth of the true value. */
const STEPS = 4;

const LOWEST_POWER = -5;
const HIGHEST_POWER = 17;
const LAST = (HIGHEST_POWER - LOWEST_POWER) * STEPS;

/** How many requests fell in each bucket of duration. */
export type Buckets = number[];

export function newBuckets(): Buckets {
  return new Array<number>(LAST + 1).fill(0);
}

/** The first bucket whose bound is at least this many milliseconds. The last one also takes all that is longer. */
export function bucketOf(ms: number): number {
  return Math.min(Math.max(Math.ceil((Math.log2(ms) - LOWEST_POWER) * STEPS), 0), LAST);
}

/** In milliseconds. */
function boundOf(bucket: number): number {
  return 2 ** (bucket / STEPS + LOWEST_POWER);
}

/** The middle of the bucket that holds the request of this rank. */
export function percentile(buckets: Buckets, fraction: number): number {
  let left = Math.ceil(buckets.reduce((sum, count) => sum + count) * fraction);
  const bucket = buckets.findIndex((count) => {
    left -= count;
    return left <= 0;
  });
  return boundOf(bucket - 0.5);
}
