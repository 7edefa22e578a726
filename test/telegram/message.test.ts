import fc from "fast-check";
import { expect, test } from "vitest";
import { render } from "../../src/markdown/render.ts";
import { messageOf } from "../../src/telegram/message.ts";
import { wishOf } from "../../src/telegram/wish.ts";
import { faultIn } from "./stand-in.ts";

const PAGE = "https://wiki.example/wiki/Note";

function post(markdown: string, url?: string) {
  const { html } = render(markdown, "Note.md", {
    resolve: ({ path }) => ({ kind: "attachment", path, title: path, url: `/files/${encodeURI(path)}` }),
    source: () => "",
    tagUrl: (tag) => `/tags/${tag}`,
  });
  const message = messageOf("Note", html, url);
  const marked = message.entities.map(({ type, offset, length, url, language }) =>
    [type, message.text.slice(offset, offset + length), url ?? language].filter(Boolean).join(" | "),
  );
  return { ...message, marked };
}

test.each([
  ["one\ntwo\n\nthree", "one\ntwo\n\nthree"],
  ["1 < 2 & \\*x\\* `<b>&amp;`", "1 < 2 & *x* <b>&amp;"],
  ["- a\n  - b\n- [x] c\n- [ ] d\n\nend", "• a\n  • b\n• ☑ c\n• ☐ d\n\nend"],
  ["3. a\n\n4. b", "3. a\n4. b"],
  ["|a|b|\n|-|-|\n|1|2|", "a | b\n1 | 2"],
  ["> [!tip] Mind\n> the gap", "Mind\n\nthe gap"],
  ["```js\nif (a)\n  b();\n```", "if (a)\n  b();"],
  ["$x^2 + \\frac{a+b}{c}$", "x^2+(a+b)/c"],
  ["so[^1]\n\n[^1]: why", "so^1\n\n1. why"],
  ["a %%hidden%% <!-- too --> b", "a b"],
])("%j reads well as a message", (markdown, text) => {
  expect(post(markdown).text).toBe(`Note\n\n${text}`);
});

test("formatting is placed in UTF-16 units, and links lead to the wiki's public address", () => {
  expect(
    post("# Own title\n😀 **bold `code` on** ![[a.png]] [m](mailto:a@b.example)\n```js\nx\n```", PAGE).marked,
  ).toEqual([
    "bold | Own title",
    "bold | bold",
    "code | code",
    "bold | on",
    "text_link | [a.png] | https://wiki.example/files/a.png",
    "pre | x | js",
    `text_link | Read on the wiki | ${PAGE}`,
  ]);
});

test("without the wiki's address, only links to other sites remain", () => {
  expect(post("[[a.png]] [x](https://x.example/)").marked).toEqual([
    "bold | Note",
    "text_link | x | https://x.example/",
  ]);
});

test("a message of exactly 4,096 units is whole, and a longer one is cut between characters", () => {
  expect(post("&".repeat(4090)).text).toBe(`Note\n\n${"&".repeat(4090)}`);
  expect(post("&".repeat(4091)).text).toBe(`Note\n\n${"&".repeat(4089)}…`);
  expect(post("👩‍👩‍👧".repeat(600), PAGE).text).toMatch(/^Note\n\n(?:👩‍👩‍👧){508}…\n\nRead on the wiki$/u);
});

test.each([
  ["entities", 100, (n) => "**b** ".repeat(n - 1), () => 100],
  [
    "characters of link addresses",
    4096,
    (n) => `[a](${"https://x.example/".padEnd(n, "a")})`,
    (n) => (n > 4096 ? 1 : 2),
  ],
])("a message has the most %s, and the rest as plain text", (_, most, note, entities) => {
  for (const n of [most, most + 1]) expect(post(note(n)).entities).toHaveLength(entities(n));
});

test("any note makes a message that Telegram's rules accept", () => {
  const piece = fc.constantFrom(
    ..."** * ~~ == ` $ [ ](https://x.example) 😀 a & < <b> </b> <i> <code> </code> <pre> </pre>".split(" "),
    ...[
      "<blockquote>",
      "</blockquote>",
      '<a href="https://y.example">',
      "</a>",
      "![[a.png]]",
      "#tag",
      " ",
      "\n",
    ],
    ...["\n\n", "\n> ", "\n> > ", "\n- ", "\n# ", "\n```\n", "😀é".repeat(700), "**b** ".repeat(60)],
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      expect(faultIn(post(pieces.join(""), PAGE))).toBeUndefined();
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ["2030-01-31T09:00", "2030-01-31T08:00Z"],
  ["2030-07-31 9:00", "2030-07-31T07:00Z"],
  ["2030-01-31", "2030-01-30T23:00Z"],
  ["2020-01-31 09:00:30", "2020-01-31T08:00:30Z"],
  ["2030-01-31T09:00:00.000Z", "2030-01-31T09:00Z"],
  ["2030-01-31 09:00 +05:30", "2030-01-31T03:30Z"],
  ["2030-01-31 09:00-0300", "2030-01-31T12:00Z"],
  ["2030-01-31 09:00-03", "2030-01-31T12:00Z"],
  ["2030-03-31 02:30", "2030-03-31T01:30Z"],
  ["2030-10-27 02:30", "2030-10-27T00:30Z"],
])("for a channel in Berlin, %s means %s", (written, moment) => {
  expect(wishOf({ Telegram: written }, "Europe/Berlin")).toMatchObject({ at: Date.parse(moment) });
});

test.each([
  ["tomorrow"],
  ["2030-02-30"],
  ["2030-01-31 25:00"],
  ["@someone"],
  [1],
  [[true]],
  [{ at: "noon" }],
])("telegram: %j gets an error that quotes it", (value) => {
  expect(wishOf({ telegram: value }, "UTC")).toMatchObject({
    error: expect.stringContaining(JSON.stringify(value)),
  });
});

test.each([false, "No", "", null])("telegram: %j asks for nothing", (value) => {
  expect(wishOf({ telegram: value }, "UTC")).toBeUndefined();
});
