import type { Reader } from "../engine/capabilities.ts";
import { query } from "../engine/sql.ts";
import { endsOpen } from "./levels.ts";
import { type Zone, zoneById, zonesAround } from "./zones.ts";

/** Who can read a zone, besides the admins. */
export interface Audience {
  anyone: boolean;
  allMembers: boolean;
  /** Members with a grant, and services with a token for the folder. */
  members: Set<string>;
  shares: Set<number>;
}

const selectMembers = query<{ zone: number; now: number }, { who: string }>(`
  SELECT 'user:' || u.id AS who FROM grants g LEFT JOIN group_members m ON m.group_id = g.group_id
    CROSS JOIN users u ON u.id = coalesce(g.user, m.user) WHERE g.zone = @zone AND u.role <> 'admin'
  UNION ALL SELECT 'token:' || id FROM tokens WHERE zone = @zone AND +user IS NULL AND role <> 'admin'
    AND (expires_at IS NULL OR expires_at > @now)`);
const selectShares = query<{ zone: number; now: number }, { id: number }>(
  "SELECT id FROM shares WHERE zone = @zone AND expires_at > @now",
);

/** Of the zones around a key, those whose grants and share links reach it. */
export function inForce(chain: Zone[]): Zone[] {
  const nearest = chain.findLastIndex(({ restricted }) => restricted);
  return chain.slice(Math.max(0, nearest));
}

function audienceOf(db: Reader, id: number): Audience {
  const chain = zonesAround(db, zoneById(db, id).key);
  const zones = inForce(chain).map(({ id: zone }) => ({ zone, now: Date.now() }));
  return {
    anyone: endsOpen(chain),
    allMembers: !chain.some(({ restricted }) => restricted),
    members: new Set(zones.flatMap((zone) => db.all(selectMembers, zone).map(({ who }) => who))),
    shares: new Set(zones.flatMap((zone) => db.all(selectShares, zone).map((share) => share.id))),
  };
}

/** Audiences by zone id, each as it stood when first asked for. */
export function audiences(db: Reader): (zone: number) => Audience {
  const known = new Map<number, Audience>();
  return (zone) => {
    const audience = known.get(zone) ?? audienceOf(db, zone);
    known.set(zone, audience);
    return audience;
  };
}

/** Who is in the second audience but not in the first, in words. Undefined if nobody is. */
export function newcomers(before: Audience, after: Audience): string | undefined {
  if (before.anyone) return undefined;
  if (after.anyone) return "anyone on the web";
  if (after.allMembers && !before.allMembers) return "every member";
  if ([...after.shares].some((share) => !before.shares.has(share))) return "those who hold a share link";
  const added = before.allMembers ? 0 : [...after.members].filter((who) => !before.members.has(who)).length;
  return added > 0 ? `${added} more ${added === 1 ? "member" : "members"}` : undefined;
}
