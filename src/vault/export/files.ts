import { download, type Span } from "../../attachments/transfer.ts";
import type { PagedFile } from "./page.ts";

export interface ExportedFile {
  path: string;
  size: number;
  modified: Date;
  /** Gives the same bytes each time. */
  read(): AsyncIterable<Uint8Array>;
}

/** The tenant that is being exported, as one caller sees it. */
export interface Origin {
  page(after: number): Promise<PagedFile[]>;
  read(span: Span): Promise<Uint8Array>;
}

async function* chunksOf(content: PagedFile["content"], origin: Origin): AsyncGenerator<Uint8Array> {
  if (typeof content === "string") yield Buffer.from(content);
  else if (content instanceof Uint8Array) yield content;
  else yield* download(content, origin.read);
}

async function* filesFrom(first: PagedFile[], origin: Origin): AsyncGenerator<ExportedFile> {
  let after = 0;
  for (let page = first; page.length > 0; page = await origin.page(after)) {
    for (const { id, spelled, size, updatedAt, content } of page) {
      after = id;
      yield { path: spelled, size, modified: new Date(updatedAt), read: () => chunksOf(content, origin) };
    }
  }
}

/** Reads the first page at once, so that a refusal comes before any output. No snapshot is held between pages. */
export async function exportedFiles(origin: Origin): Promise<AsyncIterable<ExportedFile>> {
  return filesFrom(await origin.page(0), origin);
}
