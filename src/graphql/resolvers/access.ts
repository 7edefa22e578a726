import { mayWriteAt } from "../../access/actor.ts";
import { type AuditEntry, listAudit } from "../../access/audit.ts";
import { type Access, accessAt, explainAccess, listRuled } from "../../access/explain.ts";
import { type Grant, setGrant } from "../../access/grants.ts";
import { NONE, READ, WRITE } from "../../access/readable.ts";
import { setPublic, setRestricted } from "../../access/rules.ts";
import {
  addToShare,
  createShare,
  listShares,
  revokeShare,
  type Share,
  zonesOfShare,
} from "../../access/shares.ts";
import { isShelved } from "../../access/travel.ts";
import { withheldAttachments } from "../../access/withheld.ts";
import { groupById } from "../../people/groups.ts";
import { userById } from "../../people/users.ts";
import type { Area } from "../context.ts";
import { rowId } from "../ids.ts";
import { newestFirst, oldestFirst } from "../paging.ts";

export type AccessModel = Access;
export type GrantModel = Grant;
export type ShareLinkModel = Share;
export type AuditEntryModel = AuditEntry;

export const access: Area = {
  Query: {
    access: (_, { path }, { db, actor }) => explainAccess(db, actor, path),
    accessRules: (_, args, { db, actor }) =>
      oldestFirst(args, (after, limit) => listRuled(db, actor, after, limit)),
    shareLinks: (_, args, { db, actor }) =>
      oldestFirst(args, (after, limit) => listShares(db, actor, after, limit)),
    auditLog: (_, args, { db, actor }) =>
      newestFirst(args, (before, limit) => listAudit(db, actor, args.action ?? null, before, limit)),
  },
  Mutation: {
    setPublic(_, args, { tx, actor }) {
      setPublic(tx, actor, args.path, args.public);
      return true;
    },
    setRestricted: (_, { path, restricted }, { tx, actor }) =>
      accessAt(tx, setRestricted(tx, actor, path, restricted)),
    setGrant(_, { path, member, group, level }, { tx, actor }) {
      const subject = { user: member ? rowId(member) : null, group: group ? rowId(group) : null };
      return accessAt(
        tx,
        setGrant(tx, actor, path, subject, level ? ({ READ, WRITE } as const)[level] : NONE),
      );
    },
    createShareLink(_, { path, expiresAt }, { tx, actor }) {
      const { share, url } = createShare(tx, actor, path, expiresAt ?? null);
      return { shareLink: share, url };
    },
    addToShareLink: (_, { id, attachments }, { tx, actor }) => addToShare(tx, actor, rowId(id), attachments),
    revokeShareLink(_, { id }, { tx, actor }) {
      revokeShare(tx, actor, rowId(id));
      return true;
    },
  },
  Note: { writable: ({ path }, _, { db, actor }) => mayWriteAt(db, actor, path) },
  Access: { withheldAttachments: ({ path }, _, { db }) => withheldAttachments(db, path) },
  Grant: {
    member: ({ user }, _, { db }) => (user !== null && userById(db, user)) || null,
    group: ({ group }, _, { db }) => (group !== null && groupById(db, group)) || null,
    level: ({ level }) => (level === WRITE ? "WRITE" : "READ"),
  },
  ShareLink: {
    path: ({ path }) => (isShelved(path) ? null : path),
    withheldAttachments: ({ id, path }, _, { db }) => withheldAttachments(db, path, zonesOfShare(db, id)),
  },
  AuditEntry: { details: ({ details }) => JSON.parse(details) },
};
