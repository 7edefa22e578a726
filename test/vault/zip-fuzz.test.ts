import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Unreadable } from "../../src/vault/import/source.ts";
import { openZip } from "../../src/vault/import/zip.ts";
import { scratch } from "../support/scratch.ts";
import { stored, writeZip, zeros } from "./raw-zip.ts";

const file = join(scratch(), "vault.zip");
const runs = { seed: 13, numRuns: 400 };

test("a zip's listing has every file below the root, and calls a folder empty only if it is", async () => {
  const folder = fc.string({ unit: fc.constantFrom("a/", "a b/", "a0/", "e\u0301/"), maxLength: 3 });
  const path = fc
    .tuple(folder, fc.constantFrom("", "n.md"))
    .map(([above, name]) => `e\u0301/${above}${name}`);
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(path, { minLength: 1 }), async (paths) => {
      const entries = [...paths, "other.md"].map((each) => [each, stored(Buffer.alloc(0))]);
      const source = await openZip(writeZip(file, entries), "é");
      source.close();
      const leaves = paths.filter((one) => !paths.some((other) => other !== one && other.startsWith(one)));
      expect(source.entries.map((entry) => source.root + entry.path)).toEqual(
        leaves.filter((leaf) => leaf !== source.root),
      );
    }),
    runs,
  );
});

test("a damaged zip is refused by name, or gives no file other content", async () => {
  const contents = ["first", "\0".repeat(300)];
  const whole = readFileSync(
    writeZip(file, [
      ["a.md", stored(Buffer.from(contents[0]))],
      ["f/b.bin", zeros(300)],
    ]),
  );
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
      writeFileSync(file, whole.with(at, byte));
      const source = await openZip(file, null).catch(
        ({ message }) => void expect(message).toMatch(/zip|250000 files/),
      );
      for (const entry of source?.entries ?? []) {
        if (!("read" in entry)) continue;
        await text(entry.read()).then(
          (content) => expect(contents).toContain(content),
          (error) => expect(error).toBeInstanceOf(Unreadable),
        );
      }
      source?.close();
    }),
    // The example is the highest byte of an offset.
    { ...runs, numRuns: 1500, examples: [[whole.length - 27, 1]] },
  );
});
