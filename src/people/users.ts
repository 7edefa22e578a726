import { type Actor, type Role, requireRole } from "../access/actor.ts";
import { administer, audit } from "../access/audit.ts";
import { removeSubject, rulesChanged } from "../access/zones.ts";
import type { Reader, Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { command, type NoParams, query } from "../engine/sql.ts";
import { fold } from "../files/paths.ts";
import { checkLabel } from "./labels.ts";

export interface User {
  id: number;
  login: string;
  name: string;
  role: Role;
  createdAt: number;
}

export const USER_COLUMNS = "u.id, u.login, u.name, u.role, u.created_at AS createdAt";

const selectById = query<{ id: number }, User>(`SELECT ${USER_COLUMNS} FROM users u WHERE id = @id`);
const selectByLogin = query<{ login: string }, User>(
  `SELECT ${USER_COLUMNS} FROM users u WHERE login = @login`,
);
const selectUsers = query<{ after: string; limit: number }, User>(
  `SELECT ${USER_COLUMNS} FROM users u WHERE login > @after ORDER BY login LIMIT @limit + 0`,
);
const selectAdmin = query<NoParams, { id: number }>("SELECT id FROM users WHERE role = 'admin' LIMIT 1");
const insertUser = command<Omit<User, "id">>(
  "INSERT INTO users (login, name, role, created_at) VALUES (@login, @name, @role, @createdAt)",
);
const updateUser = command<User>("UPDATE users SET name = @name, role = @role WHERE id = @id");
const deleteUser = command<{ id: number }>("DELETE FROM users WHERE id = @id");

/** A login as it is stored, however it was typed. */
export function loginOf(typed: string): string {
  return fold(typed.trim());
}

/** A new login, as it will be stored. */
export function checkLogin(typed: string): string {
  const login = loginOf(checkLabel("A login", typed));
  if (/[\s\p{Cf}]/u.test(login))
    throw new Refusal("BAD_INPUT", "A login cannot hold spaces or invisible characters.");
  return login;
}

export function userById(db: Reader, id: number): User | undefined {
  return db.get(selectById, { id });
}

export function userByLogin(db: Reader, typed: string): User | undefined {
  return db.get(selectByLogin, { login: loginOf(typed) });
}

export function hasAdmin(db: Reader): boolean {
  return db.get(selectAdmin, {}) !== undefined;
}

export function requireUser(db: Reader, actor: Actor, id: number): User {
  requireRole(actor, "admin", "manage members");
  const user = userById(db, id);
  if (!user) throw new Refusal("NOT_FOUND", `There is no member ${id}.`);
  return user;
}

export function listUsers(db: Reader, actor: Actor, after: string, limit: number): User[] {
  requireRole(actor, "admin", "list members");
  return db.all(selectUsers, { after, limit });
}

/** The caller has checked that this person may join: by an invitation, say. */
export function insertMember(tx: Writer, person: Pick<User, "login" | "name" | "role">): User {
  const login = checkLogin(person.login);
  if (userByLogin(tx, login)) throw new Refusal("CONFLICT", `The login ${JSON.stringify(login)} is taken.`);
  const user = { login, name: checkLabel("A name", person.name), role: person.role, createdAt: Date.now() };
  return { id: tx.insert(insertUser, user), ...user };
}

export function addMember(tx: Writer, actor: Actor, person: Pick<User, "login" | "name" | "role">): User {
  administer(tx, actor, "add member", { login: person.login, role: person.role });
  return insertMember(tx, person);
}

function keepAnAdmin(db: Reader, was: User): void {
  if (was.role !== "admin" || hasAdmin(db)) return;
  throw new Refusal("CONFLICT", `${was.name} is the last admin. Make someone else an admin first.`);
}

export function setRole(tx: Writer, actor: Actor, id: number, role: Role): User {
  const user = requireUser(tx, actor, id);
  administer(tx, actor, "set role", { login: user.login, from: user.role, to: role });
  tx.run(updateUser, { ...user, role });
  keepAnAdmin(tx, user);
  rulesChanged(tx);
  return { ...user, role };
}

/** An admin can rename anyone, and someone who is signed in themselves. */
export function renameMember(tx: Writer, actor: Actor, id: number, name: string): User {
  const user =
    (actor.session !== null && actor.user === id && userById(tx, id)) || requireUser(tx, actor, id);
  const renamed = { ...user, name: checkLabel("A name", name) };
  tx.run(updateUser, renamed);
  audit(tx, actor, "rename member", { login: user.login, from: user.name, to: renamed.name });
  return renamed;
}

/** Their sessions, tokens and grants go with them. History keeps their name. */
export function removeMember(tx: Writer, actor: Actor, id: number): void {
  const user = requireUser(tx, actor, id);
  administer(tx, actor, "remove member", { login: user.login });
  removeSubject(tx, { user: id, group: null }, () => tx.run(deleteUser, { id }));
  keepAnAdmin(tx, user);
}
