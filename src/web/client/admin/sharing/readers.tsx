import type { VNode } from "preact";
import { change, useAll } from "../../parts/data.ts";
import { Action } from "../../parts/dialogs.tsx";
import { counted } from "../../parts/format.ts";
import { Choice, Form } from "../../parts/forms.tsx";
import { Item } from "../../parts/lists.tsx";
import { fullName, GROUPS, type Group, MEMBERS, type Member } from "../people/model.ts";
import { type Access, type Grant, isOwn, origin } from "./model.ts";

const LEVELS = { READ: "Can read", WRITE: "Can write" };

function setGrant(path: string, to: { member?: string; group?: string }, level: unknown): Promise<unknown> {
  return change(
    `mutation ($path: String!, $member: ID, $group: ID, $level: GrantLevel) {
      setGrant(path: $path, member: $member, group: $group, level: $level) { path } }`,
    { path, ...to, level },
  );
}

interface ReadersProps {
  access: Access;
  editable?: boolean;
}

function Granted({ grant, access, editable }: ReadersProps & { grant: Grant }): VNode {
  const { path, member, group, level } = grant;
  const to = { member: member?.id, group: group?.id };
  const other = level === "READ" ? "WRITE" : "READ";
  return (
    <Item
      title={member ? fullName(member) : group?.name}
      badge={group && <span class="badge">Group</span>}
      details={[LEVELS[level], `Granted ${origin(path, access)}`]}
    >
      {editable && isOwn(path, access) && (
        <>
          <Action onClick={() => setGrant(path, to, other)}>
            {other === "READ" ? "Read only" : "Let write"}
          </Action>
          <Action class="danger" onClick={() => setGrant(path, to, null)}>
            Remove
          </Action>
        </>
      )}
    </Item>
  );
}

/** Everyone who can read a place, each with the rule that lets them. */
export function Readers({ access, editable }: ReadersProps): VNode {
  const { publicBy, restrictedBy, grants, shareLinks, serviceTokens } = access;
  return (
    <ul class="items" aria-label="Who can read this">
      {publicBy !== null && (
        <Item
          title="Anyone on the web"
          badge={<span class="badge warning">Public</span>}
          details={["Can read the page", `Published ${origin(publicBy, access)}`]}
        />
      )}
      {shareLinks.length > 0 && (
        <Item
          title="Anyone with a share link"
          details={["Can read the page", counted(shareLinks.length, "link")]}
        />
      )}
      {restrictedBy === null ? (
        <Item
          title="Every member"
          details={["Viewers can read, and editors and admins can write", "By their role"]}
        />
      ) : (
        <Item
          title="Admins"
          details={["Can write", `Other roles stop at the restriction ${origin(restrictedBy, access)}`]}
        />
      )}
      {grants.map((grant) => (
        <Granted
          key={`${grant.path} ${grant.member?.id} ${grant.group?.id}`}
          grant={grant}
          access={access}
          editable={editable}
        />
      ))}
      {serviceTokens.map(({ id, name, folder }) => (
        <Item
          key={id}
          title={name}
          badge={<span class="badge">Service</span>}
          details={[`Its token is for the folder ${folder}`]}
        />
      ))}
    </ul>
  );
}

export function AddReader({ path }: { path: string }): VNode {
  const groups = useAll<Group>(GROUPS);
  const members = useAll<Member>(MEMBERS).filter(({ role }) => role !== "ADMIN");
  const choices = Object.fromEntries([
    ...groups.map(({ id, name }) => [`group:${id}`, `${name} (group)`]),
    ...members.map((member) => [`member:${member.id}`, fullName(member)]),
  ]);
  if (groups.length + members.length === 0)
    return (
      <small class="hint">
        To give someone access, first <a href="/admin/members">invite them</a>.
      </small>
    );
  return (
    <Form
      inline
      submit="Add"
      onSubmit={({ to = "", level }) => {
        if (!to) throw new Error("Choose a member or a group first.");
        return setGrant(path, Object.fromEntries([to.split(":")]), level);
      }}
    >
      <Choice label="Give access to" name="to" choices={{ "": "Choose…", ...choices }} />
      <Choice label="Level" name="level" choices={LEVELS} />
    </Form>
  );
}
