import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { newKey, query } from "../../api.ts";
import { useLoad } from "../../parts/data.ts";
import { Action } from "../../parts/dialogs.tsx";
import { element } from "../../parts/element.ts";
import { Failure } from "../../parts/failure.tsx";
import { Section } from "../../parts/lists.tsx";

type Progress = { state: "RUNNING" | "DONE" | "FAILED"; done: number; total: number };

const NOT_BEGUN: Progress = { state: "RUNNING", done: 0, total: 0 };

async function progressOf(watch: string): Promise<Progress> {
  const response = await fetch(`/vault/exports/${watch}`);
  if (!response.ok) throw new Error("The export cannot be followed here. Your browser's downloads show it.");
  return (await response.json()) ?? NOT_BEGUN;
}

function Download({ watch }: { watch: string }): VNode {
  const { data = NOT_BEGUN, error } = useLoad(
    watch,
    () => progressOf(watch),
    ({ state }) => state === "RUNNING",
  );
  const { state, done, total } = data;
  if (error) return <Failure error={error} />;
  if (state === "FAILED") return <Failure error={new Error("The download broke off. Start it again.")} />;
  if (state === "DONE")
    return (
      <p class="notice success" role="status">
        Exported. The zip is among your browser's downloads.
      </p>
    );
  // Files that are saved meanwhile can take it past the total.
  const part = total > 0 ? Math.min(done / total, 1) : 0;
  return (
    <label>
      Exporting, {Math.floor(part * 100)}% <progress value={part} />
    </label>
  );
}

export function Export(): VNode {
  const [watch, setWatch] = useState<string>();
  async function start(): Promise<void> {
    // A refused download tells the page nothing, so an ended session is found out first.
    await query("{ queue { paused } }");
    const key = newKey();
    element("a", {
      href: `/vault/export.zip?watch=${key}`,
      download: "",
    }).click();
    setWatch(key);
  }
  return (
    <Section
      title="Export"
      about="Every note and attachment, byte for byte. History, members and access rules are not included."
      actions={<Action onClick={start}>Download a zip</Action>}
    >
      {watch && <Download key={watch} watch={watch} />}
    </Section>
  );
}
