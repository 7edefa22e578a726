import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { render } from "./render.ts";
import type { LinkTarget, Rendered, Resolved, Surroundings } from "./types.ts";

type Question =
  ["resolve", target: LinkTarget, from: string] | ["source", note: Resolved] | ["tagUrl", tag: string];

/** A rendering, with what it asked of the wiki and a summary of each answer. */
type Memory = [Rendered, asked: [Question, string][]];

/** As JSON in UTF-8, which takes a third of the room that the objects would, and none on the heap. */
const known = new LRUCache<string, Uint8Array>({
  maxSize: 24 * 1024 * 1024,
  maxEntrySize: 6 * 1024 * 1024,
  sizeCalculation: (bytes) => bytes.length + 400,
});

/** Marks a text that has been rendered once. Most never are again, since the page cache has their page. */
const SEEN: Uint8Array = new Uint8Array();
/** In characters. A text this long takes too long to render twice. */
const KEPT_AT_ONCE = 50_000;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

function digest(text: string): string {
  return hash("sha256", text, "base64");
}

function summaryOf(answer: unknown): string {
  return typeof answer === "string" ? digest(answer) : JSON.stringify(answer ?? null);
}

function answerTo(wiki: Surroundings, question: Question): unknown {
  if (question[0] === "resolve") return wiki.resolve(question[1], question[2]);
  return question[0] === "source" ? wiki.source(question[1]) : wiki.tagUrl(question[1]);
}

/** Stops at the first answer that differs, since later questions may be about a note that this viewer cannot read. */
function stillHolds(wiki: Surroundings, asked: Memory[1]): boolean {
  return asked.every(([question, answer]) => summaryOf(answerTo(wiki, question)) === answer);
}

/**
 * `render`, without the work if it has been done before. A rendering follows from the text, its path and what
 * `wiki` answered, so it is reused only when this viewer's `wiki` gives all the same answers. Nothing needs evicting.
 */
export function renderOrRecall(source: string, path: string, wiki: Surroundings): Rendered {
  const key = digest(source) + path;
  const bytes = known.get(key);
  if (!bytes && source.length < KEPT_AT_ONCE) {
    known.set(key, SEEN);
    return render(source, path, wiki);
  }
  const earlier: Memory | undefined = bytes?.length ? JSON.parse(decoder.decode(bytes)) : undefined;
  if (earlier && stillHolds(wiki, earlier[1])) return earlier[0];

  const asked = new Map<string, Memory[1][number]>();
  function ask<Answer>(...question: Question): Answer {
    const answer = answerTo(wiki, question);
    asked.set(JSON.stringify(question), [question, summaryOf(answer)]);
    return answer as Answer;
  }
  const rendered = render(source, path, {
    resolve: (target, from) => ask("resolve", target, from),
    source: (note) => ask("source", note),
    tagUrl: (tag) => ask("tagUrl", tag),
  });
  known.set(key, encoder.encode(JSON.stringify([rendered, [...asked.values()]] satisfies Memory)));
  return rendered;
}
