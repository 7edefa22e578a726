import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { stored, writeZip } from "../../vault/raw-zip.ts";
import { scratch } from "../harness/resources.ts";
import { once, type Scenario } from "./client.ts";
import { moveTwice } from "./notes.ts";
import { idle, PICTURE } from "./place.ts";

const lifeOfAnAttachment: Scenario = async (c, turn) => {
  const path = `new/File ${turn}.bin`;
  const body = `${turn} `.padEnd(100_000, "bytes ");
  await c.as("100 KB").route("PUT /files/*", { at: path, body, status: 201 });
  await c.as("100 KB").route("GET /files/*", { at: path, holds: body });
  const headers = { range: "bytes=50000-50999" };
  await c.as("a range").route("GET /files/*", { at: path, headers, status: 206, holds: "bytes" });
  await c.field("attachment", { path }, "size sha256");
  await c.field("deleteAttachment", { path });
  const { nodes } = await c.as("of a path").field("formerAttachments", { path }, "nodes { id }");
  await c.field("restoreAttachment", nodes[0], "version");
  await moveTwice(c, "moveAttachment", PICTURE, "extras/Moved.png");
  await c.field("attachments", {}, "nodes { path size }");
  await c.field("formerAttachments", {}, "nodes { path removedBy }");
};

const importing: Scenario = async (c, turn) => {
  const zip = writeZip(join(scratch(), "one.zip"), [["Zipped.md", stored(Buffer.from(`Turn ${turn}`))]]);
  const upload = { body: await readFile(zip), status: 202 };
  const { id } = JSON.parse(await c.as("one note").route("POST /vault/imports", upload));
  await idle(c.place);
  await c.field("vaultImport", { id }, "finished results { nodes { path outcome } }");
  await c.field("vaultImports", {}, "nodes { finished count }");
};

const exporting = once(async (c) => {
  await c.route("GET /vault/export.zip", { query: "watch=all", holds: PICTURE });
});

const watchingTheExport: Scenario = (c) => c.route("GET /vault/exports/:watch", { at: "all", holds: "DONE" });

export const files = { lifeOfAnAttachment, importing, exporting, watchingTheExport };
