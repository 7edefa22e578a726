import type { VNode } from "preact";
import { Action } from "../../parts/dialogs.tsx";
import { counted } from "../../parts/format.ts";
import type { Access } from "./model.ts";

type Place = Pick<Access, "path" | "restrictedBy">;
export type Withheld = { withheldAttachments: Place[] };
export const WITHHELD = "withheldAttachments { path restrictedBy }";

interface Props {
  /** The place that is published or shared. */
  access: Place;
  files: Place[];
  problem: string;
  verb: string;
  onOpen(paths: string[]): unknown;
}

/** An editor may have embedded an attachment from behind another restriction, so those are not offered. */
export function WithheldNotice({ access, files, problem, verb, onOpen }: Props): VNode | null {
  if (files.length === 0) return null;
  const offered = files.filter(
    ({ restrictedBy }) => restrictedBy === null || restrictedBy === access.restrictedBy,
  );
  return (
    <div class="notice warning stack withheld">
      <p>{problem}</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list scrolls, also by keyboard */}
      <ul tabIndex={0}>
        {files.map((file) => (
          <li key={file.path}>
            <bdi>{file.path}</bdi> {!offered.includes(file) && <span class="badge">Restricted</span>}
          </li>
        ))}
      </ul>
      {offered.length > 0 && (
        <div class="row">
          <Action onClick={() => onOpen(offered.map(({ path }) => path))}>
            {verb} {counted(offered.length, "attachment")}
          </Action>
        </div>
      )}
    </div>
  );
}
