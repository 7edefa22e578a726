import { startCompletion } from "@codemirror/autocomplete";
import { openSearchPanel } from "@codemirror/search";
import type { Command } from "@codemirror/view";
import { ON_APPLE } from "../keys.ts";
import * as format from "./formatting.ts";

export interface EditAction {
  label: string;
  /** The outline of its icon, in a box of 24 by 24. */
  icon: string;
  key?: string;
  run: Command;
}

/** What the toolbar and the shortcuts do to the text, in groups. */
export const ACTIONS: EditAction[][] = [
  [
    { label: "Heading", icon: "M6 5v14M18 5v14M6 12h12", key: "Mod-Shift-h", run: format.cycleHeading },
    {
      label: "Bold",
      icon: "M7 12h7a3.5 3.5 0 0 1 0 7H7V5h6a3.5 3.5 0 0 1 0 7",
      key: "Mod-b",
      run: format.toggleInline("**"),
    },
    { label: "Italic", icon: "M10 5h8M6 19h8M14 5l-4 14", key: "Mod-i", run: format.toggleInline("*") },
    {
      label: "Strikethrough",
      icon: "M4 12h16M17 7c-1-3-9-3-9 1 0 5 9 3 9 8 0 4-9 4-10 1",
      key: "Mod-Shift-x",
      run: format.toggleInline("~~"),
    },
    { label: "Code", icon: "M8 7l-5 5 5 5M16 7l5 5-5 5", key: "Mod-e", run: format.code },
  ],
  [
    {
      label: "Link to a note",
      icon: "M3 6H1v12h2M8.5 6h-2v12h2M21 6h2v12h-2M15.5 6h2v12h-2",
      run: (view) => format.wikilink(view) && startCompletion(view),
    },
    {
      label: "Link to the web",
      icon: "M9 15l6-6M11 6l1-1a5 5 0 0 1 7 7l-1 1M13 18l-1 1a5 5 0 0 1-7-7l1-1",
      key: "Mod-k",
      run: format.webLink,
    },
  ],
  [
    {
      label: "Bulleted list",
      icon: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
      key: "Mod-Shift-8",
      run: format.toggleBullets,
    },
    {
      label: "Numbered list",
      icon: "M11 6h9M11 12h9M11 18h9M4 5l2-1v6M4 14h3v3H4v3h3",
      key: "Mod-Shift-7",
      run: format.toggleNumbers,
    },
    { label: "Task list", icon: "M4 4h16v16H4zM8 12l3 3 5-6", key: "Mod-Shift-9", run: format.toggleTasks },
    { label: "Quote", icon: "M5 5v14M10 8h10M10 12h10M10 16h6", run: format.toggleQuote },
    { label: "Table", icon: "M4 5h16v14H4zM4 10h16M12 5v14", run: format.table },
  ],
  [
    {
      label: "Find and replace",
      icon: "M15 15l5 5M4 10a6 6 0 1 0 13 0 6 6 0 1 0-13 0",
      key: "Mod-f",
      run: openSearchPanel,
    },
  ],
];

export function shortcutText(key: string): string {
  const modifier = ON_APPLE ? "Cmd" : "Ctrl";
  return key
    .replace("Mod", modifier)
    .replaceAll("-", "+")
    .replace(/\+.$/, (last) => last.toUpperCase());
}
