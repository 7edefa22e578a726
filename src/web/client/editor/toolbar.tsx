import type { EditorView } from "@codemirror/view";
import type { VNode } from "preact";
import { element } from "../parts/element.ts";
import { ACTIONS, type EditAction, shortcutText } from "./actions.ts";

interface ToolbarProps {
  view: EditorView;
  onFiles(files: File[]): void;
  onTemplate(): void;
}

function chooseFiles(onFiles: (files: File[]) => void): void {
  const input = element("input", { type: "file", multiple: true });
  input.addEventListener("change", () => onFiles([...(input.files ?? [])]));
  input.click();
}

/** The toolbar is one stop for Tab, and the arrow keys move within it. */
function moveFocus(event: KeyboardEvent): void {
  const buttons = [...(event.currentTarget as Element).querySelectorAll("button")];
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
}

export function Toolbar({ view, onFiles, onTemplate }: ToolbarProps): VNode {
  type Tool = Omit<EditAction, "run"> & { run(view: EditorView): unknown };
  const inserting: Tool[] = [
    {
      label: "Attach a file",
      icon: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15 9h1",
      run: () => chooseFiles(onFiles),
    },
    { label: "Insert a template", icon: "M6 3h8l5 5v13H6zM14 3v5h5M10 13h5M10 17h5", run: onTemplate },
  ];
  const groups: Tool[][] = [inserting, ...ACTIONS];
  return (
    <div class="toolbar" role="toolbar" aria-label="Formatting" onKeyDown={moveFocus}>
      {groups.map((group) => (
        <div key={group}>
          {group.map((tool) => (
            <button
              key={tool.label}
              type="button"
              class="quiet"
              tabIndex={tool === inserting[0] ? 0 : -1}
              aria-label={tool.label}
              title={tool.key ? `${tool.label} (${shortcutText(tool.key)})` : tool.label}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => {
                view.focus();
                tool.run(view);
              }}
            >
              <svg viewBox="0 0 24 24" aria-hidden="true">
                <path d={tool.icon} />
              </svg>
            </button>
          ))}
        </div>
      ))}
    </div>
  );
}
