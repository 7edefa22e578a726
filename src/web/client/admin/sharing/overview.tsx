import type { VNode } from "preact";
import { counted } from "../../parts/format.ts";
import { Form } from "../../parts/forms.tsx";
import { Item, List, Section } from "../../parts/lists.tsx";
import { PathField } from "../path-field.tsx";
import { openSharing } from "./dialog.tsx";
import { Link } from "./links.tsx";
import { ACCESS, type Access, SHARE_LINK, type ShareLink } from "./model.ts";

function Place(access: Access): VNode {
  const { path, publicBy, restrictedBy, grants, shareLinks, serviceTokens } = access;
  const title = path || "The whole wiki";
  return (
    <Item
      key={path}
      title={title}
      badge={
        publicBy !== null ? (
          <span class="badge warning">Public</span>
        ) : (
          restrictedBy !== null && <span class="badge">Restricted</span>
        )
      }
      details={[
        publicBy !== null && "Anyone on the web",
        restrictedBy === null ? "Every member" : "Admins",
        grants.map(({ member, group }) => (member ?? group)?.name).join(", "),
        shareLinks.length > 0 && counted(shareLinks.length, "share link"),
        serviceTokens.length > 0 && counted(serviceTokens.length, "service"),
      ]}
    >
      <button type="button" aria-label={`Change who can read ${title}`} onClick={() => openSharing(path)}>
        Change
      </button>
    </Item>
  );
}

export function Sharing(): VNode {
  return (
    <>
      <Section about="The places that have rules of their own. Use “Share” on a note or folder, or look one up here.">
        <Form inline submit="See who can read it" onSubmit={({ path = "" }) => openSharing(path)}>
          <PathField label="File or folder" name="path" required placeholder="Folder/Note.md" />
        </Form>
        <List<Access> of={{ field: "accessRules", select: ACCESS }}>{Place}</List>
      </Section>
      <Section title="Share links">
        <List<ShareLink>
          of={{ field: "shareLinks", select: SHARE_LINK }}
          empty="No links yet. Use “Share” on a note or folder to make one."
        >
          {(link) => <Link key={link.id} link={link} />}
        </List>
      </Section>
    </>
  );
}
