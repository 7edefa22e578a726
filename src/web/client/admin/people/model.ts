import type { Listing } from "../../parts/data.ts";

export interface Member {
  id: string;
  login: string;
  name: string;
  role: Role;
}

export interface Group {
  id: string;
  name: string;
}

export const MEMBER = "id login name role";
export const MEMBERS: Listing = { field: "members", select: MEMBER };
export const GROUPS: Listing = { field: "groups", select: "id name" };

/** Names can repeat, and logins cannot. */
export function fullName({ name, login }: Pick<Member, "name" | "login">): string {
  return name === login ? name : `${name} (${login})`;
}

export const ROLE_CHOICES = {
  VIEWER: "Viewer: reads",
  EDITOR: "Editor: reads and writes",
  ADMIN: "Admin: also manages the wiki",
};
export type Role = keyof typeof ROLE_CHOICES;
