import fc from "fast-check";
import { expect, it } from "vitest";
import { applyEdits } from "../../src/mcp/edit.ts";

const edit = (text, oldText, newText, replaceAll = false) =>
  applyEdits(text, [{ oldText, newText, replaceAll }]);

it.each([
  ["keeps CRLF", "a\r\nb\r\nc", "a\nb", "x\ny", "x\r\ny\r\nc"],
  ["does not split a CRLF", "a\r\nb", "\nb", " b", "a b"],
  ["leaves mixed endings as they are", "a\r\nb\nc", "b\nc", "x\ny", "a\r\nx\ny"],
  ["keeps a byte order mark", "\uFEFFa", "a", "b", "\uFEFFb"],
  ["finds decomposed letters", "un cafe\u0301 noir", "caf\u00e9", "th\u00e9", "un th\u00e9 noir"],
  ["takes dollar signs as text", "a b", "a", "$& $1 $$", "$& $1 $$ b"],
])("an edit %s", (_, text, oldText, newText, expected) => {
  expect(edit(text, oldText, newText)).toBe(expected);
});

it("refuses text that occurs more than once, even overlapping, unless all are meant", () => {
  expect(() => edit("a b a", "a", "x")).toThrow("more than once");
  expect(() => edit("aaa", "aa", "x")).toThrow("more than once");
  expect(() => edit("a\nb a\r\nb", "a\nb", "x")).toThrow("more than once");
  expect(edit("a b a", "a", "x", true)).toBe("x b x");
  expect(edit("a\nb a\r\nb", "a\nb", "x", true)).toBe("x x");
});

it.each(["NFC", "NFD"])("takes no part of a letter for a match, in a note in %s", (form) => {
  const text = "cafe café 하 한".normalize(form);
  expect(edit(text, "cafe", "x", true)).toBe("x café 하 한".normalize(form));
  expect(edit(text, "하", "x")).toBe("cafe café x 한".normalize(form));
  expect(() => edit("café".normalize(form), "cafe", "x")).toThrow("not in the note");
});

it("refuses to build a text that no note can hold", () => {
  expect(() => edit("a".repeat(10_000), "a", "b".repeat(100_000), true)).toThrow("past its limit");
  expect(() => edit("a".repeat(10_001), "a", "b", true)).toThrow("over 10000 times");
});

it("changes nothing but the text that it names", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "\n", "$&", "\\", "é", "e\u0301", "😀", ".*") });
  fc.assert(
    fc.property(text, text, text, text, fc.constantFrom("\n", "\r\n"), (before, old, after, put, ending) => {
      const note = (middle) => `top\n${before}${middle}${after}`.replaceAll("\n", ending);
      expect(edit(note(`<${old}>`), `<${old}>`, put)).toBe(note(put));
    }),
    { seed: 9 },
  );
});
