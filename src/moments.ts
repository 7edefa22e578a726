const MOMENT = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/i;

/** The moment that ISO 8601 text with a time and a zone names, or else NaN. */
export function momentOf(text: string): number {
  const day = MOMENT.exec(text)?.[1];
  // `Date` would take 30 February for a day in March.
  if (!day || !new Date(day).toJSON()?.startsWith(day)) return Number.NaN;
  return Date.parse(text.replace(" ", "T").toUpperCase());
}

/** Also takes a bare date, as the start of that day in UTC. */
export function dayOrMomentOf(text: string): number {
  return momentOf(text.includes(":") ? text : `${text}T00:00Z`);
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** The milliseconds in a span such as 90s, 15m, 12h or 30d, or else NaN. */
export function spanOf(text: string): number {
  const [, count, unit = ""] = /^(\d{1,6})([smhd])$/.exec(text) ?? [];
  return Number(count) * Number(UNIT_MS[unit]);
}
