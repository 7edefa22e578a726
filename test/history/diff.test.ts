import fc from "fast-check";
import { expect, test } from "vitest";
import { diffTexts } from "../../src/history/diff.ts";
import { editsBetween } from "../../src/history/edits.ts";
import { linesOf } from "../../src/history/tokens.ts";
import { awkwardText, dice, prose, SEEDED } from "./texts.ts";

test("a diff's lines rebuild the new text from the old, and its parts rebuild each line", () => {
  fc.assert(
    fc.property(awkwardText, awkwardText, (before, after) => {
      const lines = diffTexts(before, after)
        .hunks(0, 1000)
        .flatMap((hunk) => hunk.lines);
      const removed = new Set(
        lines.filter(({ kind }) => kind === "REMOVED").map(({ oldNumber }) => oldNumber),
      );
      const rebuilt = linesOf(before).filter((_, at) => !removed.has(at + 1));
      for (const line of lines) {
        if (line.kind === "ADDED") rebuilt.splice(line.newNumber - 1, 0, line.text);
        if (line.oldNumber) expect(linesOf(before)[line.oldNumber - 1]).toBe(line.text);
        if (line.newNumber) expect(linesOf(after)[line.newNumber - 1]).toBe(line.text);
        expect(
          line
            .parts()
            .map(({ text }) => text)
            .join(""),
        ).toBe(line.text);
      }
      expect(rebuilt.join("")).toBe(after);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test("edits stay correct however little effort is left", () => {
  const tokens = fc.array(fc.constantFrom(..."aaaabbcdefghijk"), { maxLength: 30, size: "max" });
  fc.assert(
    fc.property(tokens, tokens, fc.nat(20_000), (a, b, left) => {
      const result = [...a];
      for (const { start, end, newStart, newEnd } of editsBetween(a, b, { left }).reverse())
        result.splice(start, end - start, ...b.slice(newStart, newEnd));
      expect(result).toEqual(b);
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test("changes share a hunk only if their context meets", () => {
  const text = (...changed) =>
    Array.from({ length: 40 }, (_, at) => `${changed.includes(at) ? "x" : ""}${at}\n`).join("");
  const sizes = (...changed) =>
    diffTexts(text(), text(...changed))
      .hunks(0, 10)
      .map(({ lines }) => lines.length);
  expect(sizes(10, 17)).toEqual([16]);
  expect(sizes(10, 18)).toEqual([8, 8]);
});

test("two wholly different large texts come in pages of bounded hunks", () => {
  const [before, after] = [prose(2_000_000), prose(2_000_000, dice(2))];
  const diff = diffTexts(before, after);
  expect([diff.removed, diff.added]).toEqual([linesOf(before).length, linesOf(after).length]);
  expect(diff.hunks(3, 2).map(({ lines }) => [lines[0].oldNumber, lines.length])).toEqual([
    [601, 200],
    [801, 200],
  ]);
});

test("words are marked in a changed stretch of 200,000 characters, and in no longer one", () => {
  const common = "x".repeat(99_990);
  const marks = (length: number) =>
    diffTexts(`${common} old\n`, `${`${common} new`.padEnd(length - common.length - 6, "w")}\n`)
      .hunks(0, 1)[0]
      .lines.some(({ parts }) => parts().length > 1);
  expect([marks(200_000), marks(200_001)]).toEqual([true, false]);
});
