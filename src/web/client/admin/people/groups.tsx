import type { VNode } from "preact";
import { change, fetchItems, useLoad } from "../../parts/data.ts";
import { ask, confirm, showUntilDone } from "../../parts/dialogs.tsx";
import { Field, Switch } from "../../parts/forms.tsx";
import { Item, List, Loaded, Section } from "../../parts/lists.tsx";
import { type Group, MEMBERS, type Member } from "./model.ts";

type Listed = Group & { members: { nodes: Member[]; pageInfo: { hasNextPage: boolean } } };

const SET_MEMBER = `mutation ($group: ID!, $member: ID!, $belongs: Boolean!) {
  setGroupMember(group: $group, member: $member, belongs: $belongs) { id } }`;

function Membership({ group }: { group: string }): VNode {
  const loading = useLoad(group, () =>
    fetchItems<Member & { groups: { nodes: Group[] } }>({
      ...MEMBERS,
      select: "id name login groups(first: 500) { nodes { id } }",
    }),
  );
  return (
    <Loaded from={loading}>
      {({ items }) =>
        items.map(({ id, name, login, groups }) => (
          <Switch
            key={id}
            label={name}
            hint={login !== name && login}
            on={groups.nodes.some(({ id }) => id === group)}
            onChange={(belongs) => change(SET_MEMBER, { group, member: id, belongs })}
          />
        ))
      }
    </Loaded>
  );
}

function chooseMembers({ id, name }: Group): void {
  showUntilDone(`Who is in ${name}`, <Membership group={id} />);
}

function create(): void {
  ask({
    title: "New group",
    submit: "Create the group",
    fields: <Field label="Name" name="name" required />,
    async onSubmit(values) {
      const { made } = await change<{ made: Group }>(
        "mutation ($name: String!) { made: createGroup(name: $name) { id name } }",
        values,
      );
      chooseMembers(made);
    },
  });
}

function rename({ id, name }: Group): void {
  ask({
    title: `Rename ${name}`,
    submit: "Rename",
    fields: <Field label="Name" name="name" defaultValue={name} required />,
    onSubmit: ({ name }) =>
      change("mutation ($id: ID!, $name: String!) { renameGroup(group: $id, name: $name) { id } }", {
        id,
        name,
      }),
  });
}

function remove({ id, name }: Group): void {
  confirm(
    `Delete ${name}?`,
    "Its members stay in the wiki, and lose the access that they had through it.",
    "Delete",
    () => change("mutation ($id: ID!) { deleteGroup(group: $id) }", { id }),
  );
}

function memberNames({ members }: Listed): string {
  return (
    members.nodes.map(({ name }) => name).join(", ") + (members.pageInfo.hasNextPage ? " and others" : "")
  );
}

export function Groups(): VNode {
  return (
    <Section
      about="Give a group access with “Share” on a note or folder, and all its members have it."
      actions={
        <button type="button" class="primary" onClick={create}>
          New group
        </button>
      }
    >
      <List<Listed>
        of={{
          field: "groups",
          select: "id name members(first: 8) { nodes { name } pageInfo { hasNextPage } }",
        }}
        empty="No groups yet. Create one for each team that needs a folder of its own."
      >
        {(group) => (
          <Item key={group.id} title={group.name} details={[memberNames(group) || "Nobody yet"]}>
            <button type="button" onClick={() => chooseMembers(group)}>
              Members
            </button>
            <button type="button" onClick={() => rename(group)}>
              Rename
            </button>
            <button type="button" class="danger" onClick={() => remove(group)}>
              Delete
            </button>
          </Item>
        )}
      </List>
    </Section>
  );
}
