/** The parameters that `readable` needs. Spread them into the statement's own. */
export interface Sight {
  /** A byte for each zone, in order of id, from `levelsFor`. Null stands for all of them. */
  zones: Uint8Array | null;
}

/** The id of the zone for the whole wiki. */
export const OUTERMOST = 1;

export const NONE = 0;
export const READ = 1;
export const WRITE = 2;
export type Level = typeof NONE | typeof READ | typeof WRITE;

/** The one rule for who may read, as a SQL condition on a row that has a `zone`, under the given alias. */
export function readable(alias: string): string {
  return `(@zones IS NULL OR substr(@zones, ${alias}.zone, 1) > x'00')`;
}

export function levelIn({ zones }: Sight, zone: number): number {
  return zones === null ? WRITE : (zones[zone - 1] ?? NONE);
}

/** The ids of the zones that may be read, or undefined if the wiki's outermost one is among them. */
export function innerZonesOnly(sight: Sight): number[] | undefined {
  if (levelIn(sight, OUTERMOST) !== NONE) return undefined;
  return Array.from(sight.zones ?? []).flatMap((level, at) => (level === NONE ? [] : at + 1));
}
