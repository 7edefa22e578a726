let ranges: string[] = [];

/** The private ranges that the operator lets webhooks and sign-in providers be at. */
export function allowedRanges(): string[] {
  return ranges;
}

/** Each writer thread calls this once, as it starts. Until then only public addresses are reached. */
export function allowRanges(allowed: string[]): void {
  ranges = allowed;
}
