import fc from "fast-check";
import { expect, it } from "vitest";
import { OPERATOR } from "../../src/access/actor.ts";
import { anonymous } from "../../src/access/authenticate.ts";
import { setPublic } from "../../src/access/rules.ts";
import { Refusal } from "../../src/engine/errors.ts";
import { listTrash, restoreNote, trashNote } from "../../src/history/trash.ts";
import { listNotes } from "../../src/notes/list.ts";
import { moveFile, moveFolder } from "../../src/notes/move.ts";
import { tagsOf } from "../../src/notes/read.ts";
import { saveNote } from "../../src/notes/save.ts";
import { listTags } from "../../src/notes/tags.ts";
import { packageFiles } from "../../src/package-files.ts";
import { findNotes } from "../../src/properties/find.ts";
import { openTestTenant } from "../support/tenant.ts";

const mover = { actor: OPERATOR, confirmed: true };
const newest = (direction = "DESC") => ({ orderBy: { field: "UPDATED_AT", direction } });

const folder = fc.constantFrom("a/", "a/b/", "c/");
const path = fc
  .tuple(fc.oneof(fc.constant(""), folder), fc.constantFrom("x.md", "y.md"))
  .map((parts) => parts.join(""));
const step = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(fc.constant("save"), path, fc.subarray(["#p", "#p/q", "#r"])) },
  fc.tuple(fc.constant("publish"), fc.oneof(fc.constant(""), folder, path), fc.boolean()),
  fc.tuple(fc.constant("move"), path, path),
  fc.tuple(fc.constant("moveFolder"), folder, folder),
  fc.tuple(fc.constant("trash"), path),
  fc.tuple(fc.constant("restore"), path),
);
const steps = {
  save: (tx, path, tags) => saveNote(tx, OPERATOR, { path, content: tags.join(" ") }),
  publish: (tx, path, open) => setPublic(tx, OPERATOR, path, open),
  move: (tx, from, to) => moveFile(tx, mover, "note", { from, to }),
  moveFolder: (tx, from, to) => moveFolder(tx, mover, { from, to }),
  trash: (tx, path) => trashNote(tx, OPERATOR, path),
  restore: (tx, to) =>
    restoreNote(tx, mover, listTrash(tx, OPERATOR, Number.MAX_SAFE_INTEGER, 1)[0]?.id ?? 0, to),
};

function inPages(db, actor, query, after = "") {
  const page = findNotes(db, actor, query, after, 2);
  return page.length < 2 ? page : [...page, ...inPages(db, actor, query, page[1].position)];
}

function take(tenant, [name, ...args]) {
  try {
    tenant.write((tx) => steps[name](tx, ...args));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

function expectTrueListings(db) {
  for (const actor of [OPERATOR, anonymous(db)]) {
    const notes = listNotes(db, actor, {}, "", 100);
    const tags = notes.flatMap(({ id }) => tagsOf(db, id)).sort();
    expect(listTags(db, actor, "", "", 100)).toEqual(
      [...new Set(tags)].map((name) => ({ name, count: tags.filter((tag) => tag === name).length })),
    );
    notes.sort((a, b) => a.updatedAt - b.updatedAt || a.id - b.id);
    expect(inPages(db, actor, newest("ASC"))).toMatchObject(notes);
    expect(inPages(db, actor, newest())).toMatchObject(notes.reverse());
  }
}

it("counts tags and orders by update as the readable notes stand, whatever has happened to them", () => {
  const tenant = openTestTenant();
  for (const next of fc.sample(step, { seed: 11, numRuns: 600 })) {
    take(tenant, next);
    tenant.read(expectTrueListings);
  }
}, 60_000);

it("does the same for a file that was filled before tags were counted", () => {
  const tenant = openTestTenant(packageFiles("migrations").filter(({ name }) => name < "011"));
  const sample = fc.sample(step, { seed: 12, numRuns: 150 });
  for (const next of sample.splice(0, 100)) take(tenant, next);
  take(tenant, ["save", "open/z.md", ["#p"]]);
  take(tenant, ["publish", "open/", true]);
  tenant.upgrade();
  expect(tenant.read((db) => listTags(db, anonymous(db), "p", "", 1))).toMatchObject([{ name: "p" }]);
  for (const next of sample) {
    tenant.read(expectTrueListings);
    take(tenant, next);
  }
}, 60_000);

it("reads no more for a visitor's newest notes, or for the tags, than they show", () => {
  const tenant = openTestTenant();
  tenant.write((tx) => {
    for (const folder of ["Blog", "Docs", "Private"])
      for (let at = 0; at < 640; at++)
        saveNote(tx, OPERATOR, { path: `${folder}/${at}.md`, content: "#tag" });
    for (const folder of ["Blog", "Docs"]) setPublic(tx, OPERATOR, folder, true);
  });
  // Statements check their deadline at one note in 64.
  let checks = 0;
  tenant.db.function("in_time", () => ++checks);
  tenant.read((db) => {
    expect(findNotes(db, anonymous(db), newest(), "", 2).map(({ path }) => path)).toEqual([
      "Docs/639.md",
      "Docs/638.md",
    ]);
    expect(listTags(db, anonymous(db), "", "", 10)).toEqual([{ name: "tag", count: 1280 }]);
  });
  expect(checks).toBeLessThan(4);
}, 60_000);
