import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { isNotePath } from "../../../files/paths.ts";
import { urlOf } from "../../../files/urls.ts";
import { query } from "../api.ts";
import { showFailure } from "../parts/dialogs.tsx";
import { element } from "../parts/element.ts";
import { upload } from "../upload.ts";
import { agrees } from "../writing/agree.tsx";
import { formatDate } from "./template-text.ts";

const PLACE =
  "query ($note: String!, $name: String!) { attachmentPlace(note: $note, name: $name) { path alsoReadBy } }";
const LINK = "query ($from: String!, $to: String!) { linkTo(from: $from, to: $to) }";
const EMBEDDED = /^(image|audio|video)\/|\/pdf$/;

/** Stands where a file's link will go. It is no part of the text, so no save or draft can hold it. */
class Progress extends WidgetType {
  readonly element = element("span", { className: "badge" }, "Uploading…");

  toDOM(): HTMLElement {
    return this.element;
  }
}

type Marker = { widget: Progress; at: number };

const setMarker = StateEffect.define<Marker>();
const clearMarker = StateEffect.define<Progress>();

const markers = StateField.define<Marker[]>({
  create: () => [],
  update(before, { changes, effects }) {
    let after = before.map(({ widget, at }) => ({ widget, at: changes.mapPos(at) }));
    for (const effect of effects) {
      if (effect.is(setMarker)) after.push(effect.value);
      if (effect.is(clearMarker)) after = after.filter(({ widget }) => widget !== effect.value);
    }
    return after;
  },
  provide: (field) =>
    EditorView.decorations.from(
      field,
      (all): DecorationSet =>
        Decoration.set(
          all.map(({ widget, at }) => Decoration.widget({ widget, side: -1 }).range(at)),
          true,
        ),
    ),
});

/** Browsers call every pasted picture `image.png`. */
function nameFor({ name }: File): string {
  return name.replace(/^image(?=\.\w+$)/, `Pasted image ${formatDate(new Date(), "YYYYMMDDHHmmss")}`);
}

/** The Markdown that stands for a file: a link to it once it is uploaded, or its own text if it is a note. */
async function markdownFor(file: File, note: string, onProgress: (part: number) => void): Promise<string> {
  if (isNotePath(file.name)) return file.text();
  const { attachmentPlace } = await query<{ attachmentPlace: { path: string; alsoReadBy: string | null } }>(
    PLACE,
    { note, name: nameFor(file) },
  );
  const { path, alsoReadBy } = attachmentPlace;
  const effect = `A file has the rules of its folder, not those of the note. This lets ${alsoReadBy} read “${path}”.`;
  if (
    alsoReadBy &&
    !(await agrees("More people can read the file than the note", effect, "Attach it anyway"))
  )
    return "";
  await upload("PUT", `${urlOf({ kind: "attachment", path })}?baseVersion=0`, file, onProgress);
  const { linkTo } = await query<{ linkTo: string }>(LINK, { from: note, to: path });
  return (EMBEDDED.test(file.type) ? "!" : "") + linkTo;
}

/** Uploads what is pasted, dropped or chosen, one file at a time, and links to it. */
export class Attachments {
  /** Settles when no upload is left. */
  done: Promise<void> = Promise.resolve();
  underWay = 0;
  readonly extension: Extension;
  private readonly notePath: () => Promise<string | undefined>;

  constructor(notePath: () => Promise<string | undefined>) {
    this.notePath = notePath;
    const take = (view: EditorView, data: DataTransfer | null, at?: number | null): boolean => {
      const files = [...(data?.files ?? [])];
      if (files.length > 0) this.attach(view, files, at ?? undefined);
      return files.length > 0;
    };
    this.extension = [
      markers,
      EditorView.domEventHandlers({
        // Office programs put a picture of the copied text beside the text itself.
        paste: ({ clipboardData: data }, view) =>
          !(data?.types.includes("text/html") && data.getData("text/plain").trim()) && take(view, data),
        drop: (event, view) => take(view, event.dataTransfer, view.posAtCoords(event)),
      }),
    ];
  }

  attach(view: EditorView, files: File[], at = view.state.selection.main.to): void {
    const widget = new Progress();

    view.dispatch({ effects: setMarker.of({ widget, at }) });
    this.underWay++;
    this.done = this.done.then(async () => {
      const texts = await this.uploadAll(files, widget.element);
      const from = view.state.field(markers).find((marker) => marker.widget === widget)?.at as number;
      const changes = view.state.changes({ from, insert: texts.filter(Boolean).join("\n") });
      view.dispatch({
        changes,
        selection: view.state.selection.map(changes, 1),
        effects: clearMarker.of(widget),
      });
      this.underWay--;
    });
  }

  private async uploadAll(files: File[], status: HTMLElement): Promise<string[]> {
    const note = await this.notePath();
    if (note === undefined) return [];
    const texts: string[] = [];
    for (const file of files) {
      const show = (part: number): void =>
        status.replaceChildren(`Uploading ${file.name}: ${Math.floor(part * 100)}%`);
      try {
        texts.push(await markdownFor(file, note, show));
      } catch (error) {
        showFailure(`${file.name} was not attached`, error);
      }
    }
    return texts;
  }
}
