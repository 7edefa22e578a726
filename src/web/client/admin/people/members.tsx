import type { VNode } from "preact";
import { day, sentence } from "../../parts/format.ts";
import { Item, List, Section } from "../../parts/lists.tsx";
import { askToInvite, Invitations } from "./invitations.tsx";
import { openMember } from "./member.tsx";
import { type Group, MEMBER, type Member } from "./model.ts";

type Listed = Member & { createdAt: string; groups: { nodes: Group[] } };

export function Members(): VNode {
  return (
    <>
      <Section
        about="People join by a link that you send them. No mail server is needed."
        actions={
          <button type="button" class="primary" onClick={askToInvite}>
            Invite someone
          </button>
        }
      >
        <List<Listed>
          of={{ field: "members", select: `${MEMBER} createdAt groups { nodes { name } }` }}
          size={200}
        >
          {(member) => (
            <Item
              key={member.id}
              title={member.name}
              badge={<span class="badge">{sentence(member.role)}</span>}
              details={[
                member.login !== member.name && member.login,
                member.groups.nodes.map(({ name }) => name).join(", "),
                `Joined ${day(member.createdAt)}`,
              ]}
            >
              <button type="button" aria-label={`Manage ${member.name}`} onClick={() => openMember(member)}>
                Manage
              </button>
            </Item>
          )}
        </List>
      </Section>
      <Invitations />
    </>
  );
}
