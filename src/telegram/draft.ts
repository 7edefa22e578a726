/** In UTF-16 code units, which is also how entities are placed. */
const MAX_TEXT = 4096;
/** Telegram publishes no bound on formatting, but drops or refuses a great deal of it. */
const MAX_ENTITIES = 100;
const MAX_LINK_TEXT = 4096;

export interface Mark {
  type: "bold" | "italic" | "underline" | "strikethrough" | "code" | "pre" | "blockquote" | "text_link";
  url?: string;
  language?: string;
}

export type Entity = Mark & { offset: number; length: number };

/** Plain text with its formatting beside it. Nothing in the text is markup, so nothing needs escaping. */
export interface Message {
  text: string;
  entities: Entity[];
}

/** A message being written, a run of text at a time. */
export class Draft {
  private text = "";
  private readonly entities: Entity[] = [];
  private open = new Map<Mark, Entity>();
  private gap = "";
  private afterBullet = false;

  /** Past this, whatever is added would be cut off. */
  get full(): boolean {
    return this.text.length > MAX_TEXT;
  }

  /** Asks for white space before the next run. Of several requests, the widest wins. */
  separate(gap: " " | "\n" | "\n\n"): void {
    if (this.text !== "" && !this.afterBullet && (this.gap === " " || gap.length > this.gap.length))
      this.gap = gap;
  }

  /** A mark that the run before also had carries on as one entity. */
  add(run: string, marks: Mark[]): void {
    const offset = this.text.length + this.gap.length;
    this.text += this.gap + run;
    this.gap = "";
    this.afterBullet = false;
    const before = this.open;
    this.open = new Map(marks.map((mark) => [mark, before.get(mark) ?? { ...mark, offset, length: 0 }]));
    for (const [mark, entity] of this.open) {
      entity.length = this.text.length - entity.offset;
      if (!before.has(mark)) this.entities.push(entity);
    }
  }

  /** What comes next follows on the same line, even if it is a paragraph. */
  bullet(run: string, marks: Mark[]): void {
    this.add(run, marks);
    this.afterBullet = true;
  }

  /** Cuts the message to Telegram's limits, between characters, and ends it with a link if there is one. */
  finish(link?: { label: string; url: string }): Message {
    const footer = link ? `\n\n${link.label}` : "";
    const room = MAX_TEXT - footer.length;
    const cut = this.text.length > room && new Intl.Segmenter().segment(this.text).containing(room - 1);
    const body = cut ? this.text.slice(0, cut.index).trimEnd() : this.text;
    const text = body + (cut ? "…" : "") + footer;

    let linkText = 0;
    const entities = this.entities
      .map((entity) => ({ ...entity, length: Math.min(entity.length, body.length - entity.offset) }))
      .filter(({ length, url }) => {
        linkText += url?.length ?? 0;
        return length > 0 && (!url || linkText <= MAX_LINK_TEXT);
      })
      .slice(0, MAX_ENTITIES - (link ? 1 : 0));
    if (link) {
      const { length } = link.label;
      entities.push({ type: "text_link", url: link.url, offset: text.length - length, length });
    }
    return { text, entities };
  }
}
