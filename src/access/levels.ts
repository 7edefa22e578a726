import { LRUCache } from "lru-cache";
import type { Reader } from "../engine/capabilities.ts";
import { query } from "../engine/sql.ts";
import type { Role } from "./actor.ts";
import { type Level, NONE, READ, type Sight, WRITE } from "./readable.ts";
import { keysAround, type Zone, zonesWithin } from "./zones.ts";

/** All that decides what a caller may do in each zone. */
export interface Standing {
  role: Role | null;
  user: number | null;
  /** The zones of the share links that they hold. */
  shares: number[];
  readOnly: boolean;
  /** The zone of the folder that their token is limited to. */
  folder: number | null;
}

/** What passes from a zone to those inside it. */
interface Inherited {
  public: boolean;
  level: number;
  inFolder: boolean;
}

const BY_ROLE: Record<Role, Level> = { viewer: READ, editor: WRITE, admin: WRITE };

const selectGranted = query<{ user: number }, { zone: number; level: number }>(`
  SELECT zone, max(level) AS level FROM (
    SELECT zone, level FROM grants WHERE user = @user
    UNION ALL
    SELECT zone, level FROM group_members m CROSS JOIN grants g ON g.group_id = m.group_id WHERE m.user = @user
  ) GROUP BY zone`);

/** Whether a zone is open to anonymous readers, given whether the one around it is. */
function isOpen(zone: Zone, around: boolean): boolean {
  return zone.public === null ? around && !zone.restricted : zone.public === 1;
}

/** Whether anonymous readers get into the last of these zones, which run from the whole wiki inwards. */
export function endsOpen(chain: Zone[]): boolean {
  return chain.reduce((around, zone) => isOpen(zone, around), false);
}

function levelsFor(db: Reader, { role, user, shares, readOnly, folder }: Standing): Uint8Array {
  const byRole = role === null ? NONE : BY_ROLE[role];
  const granted = new Map(shares.map((zone): [number, number] => [zone, READ]));
  if (user !== null) for (const { zone, level } of db.all(selectGranted, { user })) granted.set(zone, level);
  // A service has no grants. The admin who limited its token to a folder meant it to get in there.
  else if (folder !== null) granted.set(folder, byRole);

  const zones = zonesWithin(db, "");
  const levels = new Uint8Array(zones.reduce((most, { id }) => Math.max(most, id), 0));
  const byKey = new Map<string, Inherited>();
  for (const zone of zones) {
    const outer = keysAround(zone.key).findLast((key) => byKey.has(key));
    const around = byKey.get(outer ?? "") ?? { public: false, level: byRole, inFolder: folder === null };
    const here = {
      public: isOpen(zone, around.public),
      level: Math.max(
        zone.restricted && role !== "admin" ? NONE : around.level,
        granted.get(zone.id) ?? NONE,
      ),
      inFolder: around.inFolder || zone.id === folder,
    };
    byKey.set(zone.key, here);
    const level = Math.min(Math.max(here.level, here.public ? READ : NONE), readOnly ? READ : WRITE);
    levels[zone.id - 1] = here.inFolder ? level : NONE;
  }
  return levels;
}

const known = new LRUCache<string, Uint8Array>({
  maxSize: 8 * 1024 * 1024,
  sizeCalculation: (levels) => levels.length + 300,
});

/**
 * Worked out once per thread for each state of the rules. The epoch is random and read on the caller's own
 * snapshot, so no tenant, earlier state or rolled-back change can share an entry with another.
 */
export function sightOf(db: Reader, epoch: string, standing: Standing): Sight {
  const { role, user, shares, readOnly, folder } = standing;
  if (role === "admin" && !readOnly && folder === null) return { zones: null };
  const key = `${epoch} ${role} ${user} ${shares} ${readOnly} ${folder}`;
  let zones = known.get(key);
  if (!zones) {
    zones = levelsFor(db, standing);
    known.set(key, zones);
  }
  return { zones };
}
