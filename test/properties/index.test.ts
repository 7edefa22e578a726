import fc from "fast-check";
import { expect, test } from "vitest";
import { OPERATOR } from "../../src/access/actor.ts";
import { saveNote } from "../../src/notes/save.ts";
import { countFound, findNotes } from "../../src/properties/find.ts";
import { storeProperties } from "../../src/properties/store.ts";
import { propertyRows, spanOf } from "../../src/properties/values.ts";
import { openTestTenant } from "../support/tenant.ts";

test("numbers are indexed in their own order", () => {
  const number = fc.double({ noNaN: true, noDefaultInfinity: true });
  fc.assert(
    fc.property(number, number, (a, b) => spanOf(a).low < spanOf(b).low === a < b),
    { seed: 4, numRuns: 2000 },
  );
});

test("a text sorts by its first 200 characters", () => {
  const sorted = [..."abcdefgh"].map((last) => spanOf(`${"x".repeat(199)}${last}y`).low);
  expect(sorted.toSorted()).toEqual(sorted);
});

test("long values that start alike are told apart", () => {
  expect(spanOf(`${"x".repeat(500)}a`)).not.toEqual(spanOf(`${"x".repeat(500)}b`));
});

test("a save writes only the properties that changed", () => {
  const tenant = openTestTenant();
  const changes = () => tenant.db.prepare("SELECT total_changes()").pluck().get();
  tenant.write((tx) => {
    const { id } = saveNote(tx, OPERATOR, { path: "a.md", content: "" }).note;
    storeProperties(tx, id, propertyRows({ a: 1, b: ["x", "y"] }));
    const before = changes();
    storeProperties(tx, id, propertyRows({ a: 2, b: ["x", "y"] }));
    expect(changes() - before).toBe(2);
  });
});

test("paging agrees with filtering and sorting by hand, for rare and for common values", {
  timeout: 60_000,
}, () => {
  const tenant = openTestTenant();
  const notes = tenant.write((tx) =>
    Array.from({ length: 2600 }, (_, at) => {
      const [n, rank] = [(at * 37) % 100, at % 7 === 0 ? undefined : at % 11];
      const content = `---\nn: ${n}\nrank: ${rank ?? ""}\n---\n${at % 9 ? "#most" : "#few"}`;
      const path = `${at % 10 ? "big" : "small"}/${(at * 7919) % 10_000}.md`;
      return { ...saveNote(tx, OPERATOR, { path, content }).note, n, rank, content };
    }),
  );
  const orders = { PATH: "path", TITLE: "title", UPDATED_AT: "updatedAt", rank: "rank" };
  const compare = (a, b) => Number(a > b) - Number(a < b);
  const choices = fc.record({
    least: fc.constantFrom(0, 5, 60, 99),
    folder: fc.constantFrom("", "big", "small"),
    tag: fc.constantFrom("", "most", "few"),
    by: fc.constantFrom(...Object.keys(orders)),
    sign: fc.constantFrom(1, -1),
  });
  fc.assert(
    fc.property(choices, ({ least, folder, tag, by, sign }) => {
      const orderBy = { [by === "rank" ? "property" : "field"]: by, direction: sign > 0 ? "ASC" : "DESC" };
      const query = { folder, tag, orderBy, where: [{ property: "n", gte: least }] };
      const key = orders[by];
      const kept = notes.filter(
        (note) => note.n >= least && note.path.startsWith(folder) && note.content.includes(`#${tag}`),
      );
      const expected = [
        ...kept
          .filter((note) => note[key] !== undefined)
          .sort((a, b) => sign * (compare(a[key], b[key]) || a.id - b.id)),
        ...kept.filter((note) => note[key] === undefined).sort((a, b) => compare(a.path, b.path)),
      ];
      tenant.read((db) => {
        const all = [];
        for (let more = true; more; ) {
          const page = findNotes(db, OPERATOR, query, all.at(-1)?.position ?? "", 333);
          all.push(...page);
          more = page.length === 333;
        }
        expect(all.map(({ id }) => id)).toEqual(expected.map(({ id }) => id));
        expect(countFound(db, OPERATOR, query)).toBe(expected.length);
      });
    }),
    { seed: 4, numRuns: 150 },
  );
});
