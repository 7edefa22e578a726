import { readFileSync } from "node:fs";
import Database from "better-sqlite3";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { foldText } from "../../src/search/fold.ts";
import { indexedTermsOf, termsOf } from "../../src/search/terms.ts";
import { openWiki } from "./wiki.ts";

const wiki = openWiki();
afterAll(wiki.tenant.close);

const runs = { seed: 7, numRuns: 300 };
const awkward = fc.string({
  maxLength: 16,
  unit: fc.oneof(
    fc.constantFrom(
      ..."\"'-*()^:+#.{}|~=/%_\\\0\n \ud800a1иß公かｶﾞ한ก้İΣ™½\u0306\u0301\u200d\u200b👍🏽🇸",
      "\udc00",
    ),
    fc.constantFrom(" OR ", " NOT ", "NEAR(", "tag:", "path:", " -"),
    fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
  ),
});

test("no note and no query is an error, and a snippet is the note's own text", () => {
  const plain = (text: string) => text.replace(/…|\s|\p{Cs}|\ufffd/gu, "");
  fc.assert(
    fc.property(awkward, awkward, (text, query) => {
      wiki.reset({ [`${text}.md`]: { title: text, aliases: [text], headings: [text], tags: [text], text } });
      for (const { snippet } of [query, text, `tag:${text}`, `path:${text}`].flatMap((q) => wiki.hits(q))) {
        expect(plain(text)).toContain(plain(snippet.map((part) => part.text).join("")));
      }
    }),
    runs,
  );
});

test("any text is found by quoting it, and the snippet marks it", () => {
  const letters = (text: string) => termsOf(text).join("").replaceAll("|", "");
  fc.assert(
    fc.property(awkward, awkward, (before, raw) => {
      const text = raw.replace(/["“”„«»＂]/g, "");
      fc.pre(termsOf(text).length > 0);
      wiki.reset({ "A.md": `${before} x ${text}` });
      const [hit] = wiki.hits(`"x ${text}"`);
      const marked = hit.snippet.filter((part) => part.match).map((part) => part.text);
      expect(letters(marked.join(" "))).toContain(letters(`x ${text}`));
    }),
    runs,
  );
});

test("the index gets the same terms from a text as a query does", () => {
  const db = new Database(":memory:");
  const [, tokenize] = /(tokenize = ".*")/.exec(readFileSync("migrations/002-search.sql", "utf8"));
  db.exec(`CREATE VIRTUAL TABLE texts USING fts5 (body, ${tokenize});
    CREATE VIRTUAL TABLE terms USING fts5vocab (texts, instance)`);
  const plain = fc.stringMatching(/^[a-c0-9]{0,70}[ \n,:;()'".+#/-]{0,10}$/, { size: "large" });
  fc.assert(
    fc.property(fc.array(fc.oneof(awkward, plain)), (pieces) => {
      const text = pieces.join("");
      db.prepare("INSERT OR REPLACE INTO texts (rowid, body) VALUES (1, ?)").run(indexedTermsOf(text));
      expect(db.prepare("SELECT term FROM terms ORDER BY offset").pluck().all()).toEqual(termsOf(text));
    }),
    runs,
  );
});

test("the Unicode form of a text makes no difference", () => {
  fc.assert(
    fc.property(awkward, fc.constantFrom("NFC", "NFD"), (text, form) => {
      expect(foldText(text.normalize(form))).toBe(foldText(text));
    }),
    runs,
  );
});

// The model knows nothing of the index: it looks for substrings in words that are already folded.
const SPELLINGS = { te: "TE", tea: "Téa", team: "ｔｅａｍ", teams: "Teams", еж: "Ёж", 公: "公", 园: "园" };
const words = (minLength: number, maxLength: number) =>
  fc.array(fc.constantFrom(...Object.keys(SPELLINGS)), { minLength, maxLength });
const spell = (list: string[]) =>
  list
    .map((word) => SPELLINGS[word])
    .join(" ")
    .replace(/ ?([公园]) ?/g, "$1");
const tag = fc.constantFrom("x", "x/y", "xy");
const folder = fc.constantFrom("p/", "p/q/", "r/");
const note = fc.record({
  title: words(0, 2),
  heading: words(0, 2),
  text: words(0, 6),
  tags: fc.uniqueArray(tag, { maxLength: 2 }),
  folder,
  public: fc.boolean(),
});
const part = fc.record({
  minus: fc.boolean(),
  value: fc.oneof(
    fc.record({ word: words(1, 1) }),
    fc.record({ phrase: words(1, 3) }),
    fc.record({ tag }),
    fc.record({ folder }),
  ),
});

function written({ minus, value: { word, phrase, tag, folder } }) {
  const text = tag ? `tag:${tag}` : folder ? `path:${folder}` : word ? spell(word) : `"${spell(phrase)}"`;
  return minus ? `-${text}` : text;
}

function satisfies(note, side) {
  const last = side.findLastIndex(({ minus, value }) => !minus && (value.word || value.phrase));
  return side.every(({ minus, value: { word, phrase, tag, folder } }, index) => {
    if (tag) return minus !== note.tags.some((own) => `${own}/`.startsWith(`${tag}/`));
    if (folder) return minus !== note.folder.includes(folder);
    const open = word && (index === last || (!minus && word[0].length >= 4));
    const needle = ` ${(word ?? phrase).join(" ")}${open ? "" : " "}`;
    return minus !== [note.title, note.heading, note.text].some((f) => ` ${f.join(" ")} `.includes(needle));
  });
}

test("search finds what reading every note finds, and its pages add up to the whole list", () => {
  const query = fc.array(fc.array(part, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 });
  const queries = fc.array(fc.tuple(query, fc.constantFrom(0, 1)), { minLength: 10, maxLength: 10 });
  fc.assert(
    fc.property(fc.array(note, { minLength: 6, maxLength: 12 }), queries, (drafts, asked) => {
      const notes = drafts.map((n, index) => ({ ...n, path: `${n.folder}${index}.md` }));
      const stored = (n) => ({
        ...n,
        title: spell(n.title),
        headings: [spell(n.heading)],
        text: spell(n.text),
      });
      wiki.reset(Object.fromEntries(notes.map((n) => [n.path, stored(n)])));
      for (const [sides, member] of asked) {
        const text = sides.map((side) => side.map(written).join(" ")).join(" OR ");
        const expected = notes.filter(
          (n) => (member || n.public) && sides.some((side) => satisfies(n, side)),
        );
        const found = wiki.find(text, { member });
        expect(found.toSorted(), text).toEqual(expected.map((n) => n.path).sort());
        const pages = [0, 3, 6, 9].flatMap((offset) => wiki.find(text, { member, offset, limit: 3 }));
        expect(pages, text).toEqual(found);
      }
    }),
    { ...runs, numRuns: 50 },
  );
});
