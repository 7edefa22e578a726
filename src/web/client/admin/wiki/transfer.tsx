import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { refresh } from "../../parts/data.ts";
import { Check, Field, Form, type Values } from "../../parts/forms.tsx";
import { Section } from "../../parts/lists.tsx";
import { upload } from "../../upload.ts";
import { Export } from "./export.tsx";
import { Imports } from "./imports.tsx";

function ImportForm(): VNode {
  const [sent, setSent] = useState<number>();
  async function start({ root, dryRun }: Values, form: HTMLFormElement): Promise<void> {
    const options = { dryRun: String(Boolean(dryRun)), ...(root && { root }) };
    setSent(0);
    const url = `/vault/imports?${new URLSearchParams(options)}`;
    await upload("POST", url, new FormData(form).get("zip") as File, setSent).finally(() =>
      setSent(undefined),
    );
    await refresh();
    form.scrollIntoView({ behavior: "smooth" });
  }
  return (
    <Form submit="Import" done="Uploaded. The import goes on if you leave." onSubmit={start}>
      <Field label="Zip file" name="zip" type="file" accept=".zip,application/zip" required />
      <Field
        label="Only this folder of the zip"
        name="root"
        hint="It becomes the top of the wiki. Leave it empty to import everything."
      />
      <Check label="Trial run: report what would happen, and change nothing" name="dryRun" />
      {sent !== undefined && (
        <label>
          Uploading, {Math.floor(sent * 100)}% <progress value={sent} />
        </label>
      )}
    </Form>
  );
}

export function Transfer(): VNode {
  return (
    <>
      <Export />
      <Section
        title="Import"
        about="A zip of Markdown notes and attachments, such as an Obsidian vault. A file that differs becomes the next version, and nothing is deleted."
      >
        <ImportForm />
      </Section>
      <Imports />
    </>
  );
}
