import type { VNode } from "preact";
import { change } from "../../parts/data.ts";
import { confirm } from "../../parts/dialogs.tsx";
import { Switch } from "../../parts/forms.tsx";
import { type Access, placeName } from "./model.ts";
import { type Withheld, WithheldNotice } from "./withheld.tsx";

function setPublic(paths: string[], open: boolean): Promise<unknown> {
  const fields = paths.map((_, n) => `p${n}: setPublic(path: $p${n}, public: ${open})`);
  const declarations = paths.map((_, n) => `$p${n}: String!`);
  return change(
    `mutation (${declarations}) { ${fields} }`,
    Object.fromEntries(paths.map((path, n) => [`p${n}`, path])),
  );
}

export function Publish({ access }: { access: Access & Withheld }): VNode {
  const { path, publicBy } = access;
  const isFolder = path === "" || path.endsWith("/");
  function toggle(open: boolean): unknown {
    if (!open || !isFolder) return setPublic([path], open);
    const effect =
      "Anyone on the web will be able to read what is in it, now or later, except what is restricted or was unpublished.";
    return confirm(`Publish ${placeName(path)}?`, effect, "Publish", () => setPublic([path], true));
  }
  return (
    <>
      <Switch
        label="Publish to the web"
        hint="Anyone can read it without signing in. Source, history and comments stay private."
        on={publicBy !== null}
        onChange={toggle}
      />
      <WithheldNotice
        access={access}
        files={access.withheldAttachments}
        problem="Visitors cannot see these attachments, because they are not public:"
        verb="Publish"
        onOpen={(paths) => setPublic(paths, true)}
      />
    </>
  );
}
