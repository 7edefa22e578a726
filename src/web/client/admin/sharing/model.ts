import { withoutMd } from "../../../../files/paths.ts";
import type { Group, Member } from "../people/model.ts";

export interface Grant {
  path: string;
  member: Member | null;
  group: Group | null;
  level: "READ" | "WRITE";
}

export interface ShareLink {
  id: string;
  path: string | null;
  author: string;
  expiresAt: string;
}

export interface Access {
  path: string;
  publicBy: string | null;
  restrictedBy: string | null;
  grants: Grant[];
  shareLinks: ShareLink[];
  serviceTokens: { id: string; name: string; folder: string }[];
}

export const SHARE_LINK = "id path author expiresAt";
export const ACCESS = `path publicBy restrictedBy shareLinks { ${SHARE_LINK} } serviceTokens { id name folder }
  grants { path level member { id name login role } group { id name } }`;

export function placeName(path: string): string {
  return path === "" ? "the whole wiki" : `“${withoutMd(path)}”`;
}

/** Whether a rule that reaches a place was set on it. Their spellings may differ, so depth decides. */
export function isOwn(rule: string | null, { path }: Access): boolean {
  const depth = (place: string): number => place.split("/").filter(Boolean).length;
  return rule !== null && depth(rule) === depth(path);
}

/** Where a rule comes from, in words. */
export function origin(rule: string, access: Access): string {
  return isOwn(rule, access) ? "here" : `on ${placeName(rule)}`;
}
