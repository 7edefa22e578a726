import { join } from "node:path";
import { expect, test } from "vitest";
import { carrel } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { startServer } from "../support/server.ts";
import { stored, writeZip, type ZipEntry, zeros } from "./raw-zip.ts";

// The larger limits are in the benchmark. Hidden files count towards these, and take no time to import.

const MIB = 1024 * 1024;
const server = await startServer();
const note = stored(Buffer.from("text"));

async function importing(entries: ZipEntry[], ...flags: string[]) {
  const wiki = await server.wiki();
  const zip = writeZip(join(scratch(), "vault.zip"), entries);
  const ended = await carrel(["import", zip, ...flags, "--data", server.data, "--tenant", wiki.name], {
    NODE_OPTIONS: "--max-old-space-size=256",
  });
  return { ...ended, notes: (await wiki.ok("{ notes { totalCount } }")).notes.totalCount };
}

const many = (length: number, entry: (n: number) => ZipEntry) => Array.from({ length }, (_, n) => entry(n));
const piece = zeros(4 * MIB);

test.each([
  [
    "unpacked bytes",
    256 * MIB,
    /may unpack to at most 256 MiB/,
    (n) => [...many(63, (i) => [`.git/${i}`, piece]), [".git/rest", zeros(n - 63 * piece.size - note.size)]],
  ],
  [
    "bytes of paths",
    64 * MIB,
    /paths .* at most 64 MiB/,
    (n) => many(2048, (i) => [`.git/${i}`.padEnd(i > 0 ? 32_768 : n - 2047 * 32_768 - 4, "a"), note]),
  ],
])("a zip may have the most %s, and with one more nothing is imported", async (_, most, cause, others) => {
  const attempt = (n: number) => importing([["a.md", note], ...others(n)]);
  expect(await attempt(most)).toMatchObject({ code: 0, notes: 1 });
  expect(await attempt(most + 1)).toMatchObject({ code: 1, stderr: expect.stringMatching(cause), notes: 0 });
});

test.each([
  ["a note", 5 * MIB, /at most 5 MiB/, (n) => ["a.md", stored(Buffer.alloc(n, "Some plain words. "))]],
  ["a path", 1024, /1024 bytes/, (n) => [`${"f/".repeat(500).padEnd(n - 3, "n")}.md`, note]],
  ["a name", 255, /255 bytes/, (n) => [`${"n".repeat(n - 3)}.md`, note]],
])("%s of %i bytes is imported, and one of a byte more skipped", async (_, most, cause, entry) => {
  expect(await importing([entry(most), entry(most + 1)])).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(cause),
    notes: 1,
  });
});

test("listing a zip takes memory for its paths, and none for each folder above them", async () => {
  const deep = many(15_000, (n) => [`Other/${n}/${"f/".repeat(500)}a.md`, note]);
  expect(await importing([...deep, ["Top/a.md", note]], "--root", "Top")).toMatchObject({
    code: 0,
    notes: 1,
  });
});
