import type { VNode } from "preact";
import { change, useQuery } from "../../parts/data.ts";
import { Field, Form, type Values } from "../../parts/forms.tsx";
import { Item, Loaded, Section } from "../../parts/lists.tsx";
import { PathField } from "../path-field.tsx";
import { openSharing } from "../sharing/dialog.tsx";

type Settings = { name: string; homePage: string | null };

async function save(values: Values): Promise<void> {
  const { site } = await change<{ site: Settings }>(
    "mutation ($name: String, $homePage: String) { site: updateSite(name: $name, homePage: $homePage) { name } }",
    values,
  );
  document.querySelector(".bar .site")?.replaceChildren(site.name);
}

export function Site(): VNode {
  const loading = useQuery<{ site: Settings; access: { publicBy: string | null } }>(
    '{ site { name homePage } access(path: "") { publicBy } }',
  );
  return (
    <Loaded from={loading}>
      {({ site, access }) => (
        <>
          <Section>
            <Form submit="Save" done="Saved." onSubmit={save}>
              <Field
                label="Name"
                name="name"
                defaultValue={site.name}
                hint="Shown at the top of every page, also to visitors."
              />
              <PathField
                label="Home page"
                name="homePage"
                defaultValue={site.homePage}
                hint="Type a part of a note's name, and choose it. If empty, it is the note named index, Home, README or Welcome."
              />
            </Form>
          </Section>
          <Section title="Visibility">
            <ul class="items">
              <Item
                title={access.publicBy === null ? "The wiki is private" : "The wiki is public"}
                details={[
                  access.publicBy === null
                    ? "Visitors see only the notes and folders that you publish"
                    : "Anyone can read all that is not restricted or unpublished",
                ]}
              >
                <button type="button" onClick={() => openSharing("")}>
                  Change
                </button>
              </Item>
            </ul>
          </Section>
        </>
      )}
    </Loaded>
  );
}
