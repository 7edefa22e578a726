import { expect, it } from "vitest";
import { OPERATOR } from "../../src/access/actor.ts";
import { setPublic } from "../../src/access/rules.ts";
import { listAttachments } from "../../src/attachments/read.ts";
import { listingAt } from "../../src/web/publishing/listings.ts";
import { openTestTenant } from "../support/tenant.ts";

const NOTES = 20_000;

/** Notes with the ids from 1 to `NOTES`, and then an attachment whose path comes after all of theirs. */
function largeWiki() {
  const tenant = openTestTenant();
  tenant.db.exec(`
    WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id <= ${NOTES}),
      named AS (SELECT id, iif(id > ${NOTES}, 'z.png', id || '.md') AS path FROM n)
    INSERT INTO files (id, kind, path, key, name, title, version, size, updated_at, zone)
    SELECT id, iif(id > ${NOTES}, 'attachment', 'note'), path, path, path, path, 1, 0, 0, 1 FROM named`);
  let rows = 0;
  // A statement looks at its deadline for one file in 64, which tells how many it has read.
  tenant.db.function("in_time", () => (rows += 64));
  return { ...tenant, rowsRead: () => rows };
}

function partsOfSitemap(wiki) {
  const { text } = wiki.read((db) => listingAt(db, OPERATOR, new URL("http://localhost/sitemap.xml")));
  return text.match(/(?<=part=)\d+/g).map(Number);
}

it("lists attachments without reading past the notes", () => {
  const wiki = largeWiki();
  expect(wiki.read((db) => listAttachments(db, OPERATOR, "", "", 50))).toMatchObject([{ path: "z.png" }]);
  expect(wiki.rowsRead()).toBe(0);
});

it("lists the parts of a public wiki's sitemap without reading their notes", () => {
  const wiki = largeWiki();
  wiki.write((tx) => setPublic(tx, OPERATOR, "", true));
  expect(partsOfSitemap(wiki)).toEqual([0, 1, 2, 3]);
  expect(wiki.rowsRead()).toBe(0);
});

it("lists only the parts that have a public note, be it their first or their last", () => {
  const wiki = largeWiki();
  wiki.db.exec("DELETE FROM files WHERE id > 15001");
  for (const path of ["5000.md", "15001.md"]) wiki.write((tx) => setPublic(tx, OPERATOR, path, true));
  expect(partsOfSitemap(wiki)).toEqual([0, 3]);
  expect(wiki.rowsRead()).toBeGreaterThan(10_000);
});
