import type { VNode } from "preact";
import { change, useQuery } from "../../parts/data.ts";
import { openDialog } from "../../parts/dialogs.tsx";
import { Switch } from "../../parts/forms.tsx";
import { Loaded, Section } from "../../parts/lists.tsx";
import { Links } from "./links.tsx";
import { ACCESS, type Access, isOwn, placeName } from "./model.ts";
import { Publish } from "./publishing.tsx";
import { AddReader, Readers } from "./readers.tsx";
import { WITHHELD, type Withheld } from "./withheld.tsx";

const RESTRICT =
  "mutation ($path: String!, $on: Boolean!) { setRestricted(path: $path, restricted: $on) { path } }";

function Sharing({ path }: { path: string }): VNode {
  const loading = useQuery<{ access: Access & Withheld }>(
    `query ($path: String!) { access(path: $path) { ${ACCESS} ${WITHHELD} } }`,
    { path },
  );
  return (
    <Loaded from={loading}>
      {({ access }) => (
        <>
          <Section title="Who can read this">
            <Readers access={access} editable />
            <AddReader path={access.path} />
          </Section>
          <Switch
            label="Restrict"
            hint="Only admins and those given access here can read it. It stops being public."
            on={isOwn(access.restrictedBy, access)}
            onChange={(on) => change(RESTRICT, { path: access.path, on })}
          />
          <Publish access={access} />
          <Links access={access} />
        </>
      )}
    </Loaded>
  );
}

/** `path` is a file's, a folder's, or "" for the whole wiki. */
export function openSharing(path: string): void {
  openDialog(`Share ${placeName(path)}`, () => <Sharing path={path} />);
}

function Audience({ path }: { path: string }): VNode {
  const loading = useQuery<{ access: Access }>(
    `query ($path: String!) { access(path: $path) { ${ACCESS} } }`,
    { path },
  );
  return (
    <>
      <Loaded from={loading}>{({ access }) => <Readers access={access} />}</Loaded>
      <p class="muted">An admin can change this.</p>
    </>
  );
}

/** For a writer who is no admin. */
export function openReaders(path: string): void {
  openDialog(`Who can read ${placeName(path)}`, () => <Audience path={path} />);
}
