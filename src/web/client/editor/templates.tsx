import type { EditorView } from "@codemirror/view";
import { nameOf, withoutMd } from "../../../files/paths.ts";
import { Action, openDialog } from "../parts/dialogs.tsx";
import { Item, List } from "../parts/lists.tsx";
import { plainText } from "./line-endings.ts";
import { loadNote } from "./requests.ts";
import { templateChanges } from "./template-text.ts";

const TEMPLATES = { field: "notes", filter: 'folder: "Templates"', select: "path" };

async function insert(view: EditorView, path: string, title: string): Promise<void> {
  const template = await loadNote(path);
  if (!template) throw new Error(`“${withoutMd(path)}” has just been moved or deleted.`);
  const { doc, selection } = view.state;
  const changes = view.state.changes(
    templateChanges(doc.toString(), selection.main.to, plainText(template.content), title, new Date()),
  );
  view.dispatch({ changes, selection: selection.map(changes, 1), scrollIntoView: true });
}

export function chooseTemplate(view: EditorView, notePath: string): void {
  const empty = (
    <>
      There are no templates yet. Any note in the folder <b>Templates</b> is one, and can use{" "}
      <code>{"{{title}}"}</code>, <code>{"{{date}}"}</code> and <code>{"{{time}}"}</code>.{" "}
      <a href="/new?folder=Templates" target="_blank" rel="noopener">
        Write a template
      </a>
    </>
  );
  openDialog("Insert a template", (close) => (
    <List<{ path: string }> of={TEMPLATES} empty={empty}>
      {({ path }) => (
        <Item key={path} title={withoutMd(path.slice(path.indexOf("/") + 1))}>
          <Action
            onClick={async () => {
              await insert(view, path, nameOf(withoutMd(notePath)));
              close();
              view.focus();
            }}
          >
            Insert
          </Action>
        </Item>
      )}
    </List>
  ));
}
