import fc from "fast-check";
import { expect, test } from "vitest";
import { analyze } from "../../src/markdown/analyze.ts";
import { localDestination, percentEncode } from "../../src/markdown/destination.ts";
import { html } from "./vault.ts";

const runs = { seed: 12, numRuns: 1000 };
const textOf = (...pieces: string[]) =>
  fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 30, size: "max" });

test("a wikilink gives back the path and the label that it was made of", () => {
  const words = textOf(..."aZé语😀 .,'&()*_-").map((text) => `a${text}z`);
  fc.assert(
    fc.property(
      words,
      words,
      fc.constantFrom("", "#Part", "#^id"),
      fc.boolean(),
      (path, label, part, embed) => {
        const { links, text } = analyze(`${embed ? "!" : ""}[[${path}${part}|${label}]]`);
        expect(links).toMatchObject([{ path, embed }]);
        if (!embed) expect(text.replace(/ +/g, " ")).toBe(label.replace(/ +/g, " "));
      },
    ),
    runs,
  );
});

test("a percent-encoded destination gives back any path and fragment", () => {
  const text = fc.string({ unit: "binary" });
  fc.assert(
    fc.property(text, text, (path, fragment) => {
      expect(localDestination(`${percentEncode(path)}#${percentEncode(fragment)}`)).toEqual({
        path: path.trim().normalize("NFC"),
        fragment,
      });
    }),
    runs,
  );
});

test("any markup reads the same with a byte order mark and Windows line endings", () => {
  const note = textOf(
    ..."a #tag [[B]] ![[B]] [[ ]] | == $ $$ x^2 %% <!-- --> ` ``` ^id [^n] [^n]: ^[ ] ** 语 \\ &amp; <b> : {{ }}".split(
      " ",
    ),
    ...[
      " ",
      "\t",
      "\n",
      "\n\n",
      "---\n",
      "key: ",
      "\n- ",
      "\n- [ ] ",
      "\n> ",
      "\n> [!tip]- ",
      "\n# ",
      "\n|-|-|\n",
    ],
  );
  const files = { "B.md": "b" };
  const meaning = (source: string) => {
    const { links, tags, text, properties, warnings } = analyze(source);
    const shown = html(source, files).replace(/ data-task="[^"]*"/g, "");
    return { links: links.map(({ path }) => path), tags, text, properties, warnings, shown };
  };
  fc.assert(
    fc.property(fc.constantFrom("", "---\nkey: "), note, (head, rest) => {
      expect(meaning(`\uFEFF${(head + rest).replaceAll("\n", "\r\n")}`)).toEqual(meaning(head + rest));
    }),
    runs,
  );
});

test("front matter gives back any properties that are written as JSON", () => {
  const word = textOf(..."aZ1é语😀 :#-[]{},'\"\\&*!|>");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      word,
      fc.integer(),
      fc.boolean(),
      fc.array(word, { maxLength: 3 }),
      fc.dictionary(word, tie("value"), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  fc.assert(
    fc.property(value, (json) => {
      const { properties, warnings } = analyze(`---\nkey: ${JSON.stringify(json)}\n---\n`);
      expect({ properties, warnings }).toEqual({ properties: { key: json }, warnings: [] });
    }),
    runs,
  );
});
