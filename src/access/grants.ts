import type { Reader, Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { command, query } from "../engine/sql.ts";
import { requireGroup } from "../people/groups.ts";
import { requireUser } from "../people/users.ts";
import type { Actor } from "./actor.ts";
import { administer } from "./audit.ts";
import { placeNamed } from "./place.ts";
import type { Level } from "./readable.ts";
import { ownZone, rulesChanged, type Subject, tidyZone } from "./zones.ts";

export interface Grant extends Subject {
  id: number;
  zone: number;
  path: string;
  level: number;
}

const selectGrants = query<{ zone: number }, Grant>(`
  SELECT g.id, g.zone, z.path, g.user, g.group_id AS "group", g.level
  FROM grants g JOIN zones z ON z.id = g.zone WHERE g.zone = @zone ORDER BY g.id`);
const deleteGrant = command<Subject & { zone: number }>(
  "DELETE FROM grants INDEXED BY grants_by_zone WHERE zone = @zone AND user IS @user AND group_id IS @group",
);
const insertGrant = command<Subject & { zone: number; level: number }>(
  "INSERT INTO grants (zone, user, group_id, level) VALUES (@zone, @user, @group, @level)",
);

export function grantsOn(db: Reader, zone: number): Grant[] {
  return db.all(selectGrants, { zone });
}

/** Sets a member's or a group's level on a place, whose path it returns. `NONE` takes the grant away. */
export function setGrant(tx: Writer, actor: Actor, written: string, subject: Subject, level: Level): string {
  const { user, group } = subject;
  if ((user === null) === (group === null))
    throw new Refusal("BAD_INPUT", "A grant is for either a member or a group.");
  const to =
    user === null
      ? { group: requireGroup(tx, actor, Number(group)).name }
      : { member: requireUser(tx, actor, user).login };
  administer(tx, actor, "set grant", { path: written, ...to, level: ["none", "read", "write"][level] });
  const path = placeNamed(tx, actor, written);
  const zone = ownZone(tx, path).id;
  tx.run(deleteGrant, { zone, user, group });
  if (level > 0) tx.run(insertGrant, { zone, user, group, level });
  tidyZone(tx, zone);
  rulesChanged(tx);
  return path;
}
