import { type Actor, requireRole } from "../access/actor.ts";
import { administer } from "../access/audit.ts";
import { removeSubject, rulesChanged } from "../access/zones.ts";
import type { Reader, Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { command, query } from "../engine/sql.ts";
import { fold } from "../files/paths.ts";
import { checkLabel } from "./labels.ts";
import { requireUser, USER_COLUMNS, type User } from "./users.ts";

export interface Group {
  id: number;
  name: string;
}

type Window = { id: number; after: number; limit: number };
type Membership = { group: number; user: number };

const selectById = query<{ id: number }, Group>("SELECT id, name FROM groups WHERE id = @id");
const selectByKey = query<{ key: string }, Group>("SELECT id, name FROM groups WHERE key = @key");
const selectGroups = query<Omit<Window, "id">, Group>(
  "SELECT id, name FROM groups WHERE id > @after ORDER BY id LIMIT @limit + 0",
);
const selectMembers = query<Window, User>(`
  SELECT ${USER_COLUMNS} FROM group_members m JOIN users u ON u.id = m.user
  WHERE m.group_id = @id AND m.user > @after ORDER BY m.user LIMIT @limit + 0`);
const selectGroupsOf = query<Window, Group>(`
  SELECT g.id, g.name FROM group_members m JOIN groups g ON g.id = m.group_id
  WHERE m.user = @id AND m.group_id > @after ORDER BY m.group_id LIMIT @limit + 0`);
const upsertGroup = command<{ id: number | null; key: string; name: string }, Group>(`
  INSERT INTO groups (id, key, name) VALUES (@id, @key, @name)
  ON CONFLICT (id) DO UPDATE SET key = @key, name = @name RETURNING id, name`);
const deleteGroup = command<{ id: number }>("DELETE FROM groups WHERE id = @id");
const insertMembership = command<Membership>("INSERT OR IGNORE INTO group_members VALUES (@group, @user)");
const deleteMembership = command<Membership>(
  "DELETE FROM group_members WHERE group_id = @group AND user = @user",
);

export function groupById(db: Reader, id: number): Group | undefined {
  return db.get(selectById, { id });
}

export function requireGroup(db: Reader, actor: Actor, id: number): Group {
  requireRole(actor, "admin", "manage groups");
  const group = groupById(db, id);
  if (!group) throw new Refusal("NOT_FOUND", `There is no group ${id}.`);
  return group;
}

export function listGroups(db: Reader, actor: Actor, after: number, limit: number): Group[] {
  requireRole(actor, "admin", "list groups");
  return db.all(selectGroups, { after, limit });
}

export function membersOf(db: Reader, id: number, after: number, limit: number): User[] {
  return db.all(selectMembers, { id, after, limit });
}

export function groupsOf(db: Reader, id: number, after: number, limit: number): Group[] {
  return db.all(selectGroupsOf, { id, after, limit });
}

/** Creates a group, or renames the one with this id. */
export function nameGroup(tx: Writer, actor: Actor, id: number | null, written: string): Group {
  const from = id === null ? undefined : requireGroup(tx, actor, id).name;
  administer(tx, actor, id === null ? "create group" : "rename group", { from, name: written });
  const name = checkLabel("A group's name", written);
  const namesake = tx.get(selectByKey, { key: fold(name) });
  if (namesake && namesake.id !== id)
    throw new Refusal("CONFLICT", `There is already a group ${JSON.stringify(name)}.`);
  return tx.returning(upsertGroup, { id, key: fold(name), name })[0] as Group;
}

export function removeGroup(tx: Writer, actor: Actor, id: number): void {
  administer(tx, actor, "delete group", { name: requireGroup(tx, actor, id).name });
  removeSubject(tx, { user: null, group: id }, () => tx.run(deleteGroup, { id }));
}

export function setMembership(tx: Writer, actor: Actor, membership: Membership, belongs: boolean): Group {
  const group = requireGroup(tx, actor, membership.group);
  const { login } = requireUser(tx, actor, membership.user);
  administer(tx, actor, belongs ? "add to group" : "remove from group", { group: group.name, login });
  tx.run(belongs ? insertMembership : deleteMembership, membership);
  rulesChanged(tx);
  return group;
}
