import { withoutMd } from "../../../src/files/paths.ts";
import { SECTION_GROUPS } from "../../../src/web/admin/sections.ts";
import type { Scenario } from "./client.ts";
import { inTurn, notePath, PICTURE } from "./place.ts";

const membersPages: Scenario = async (c, turn) => {
  const at = withoutMd(notePath(c, turn));
  await c.route("GET /", { holds: "copy-0001" });
  await c.route("GET /wiki/*", { at, holds: "<article" });
  await c.as("a folder").route("GET /wiki/*", { at: "copy-0001/", holds: "Plugins" });
  await c.as("a missing note").route("GET /wiki/*", { at: "Elsewhere/Core plugins", status: 404 });
  await c.route("GET /tags", { holds: "#extra" });
  await c.route("GET /tags/*", { at: "extra", holds: "Extra 1" });
  await c.route("GET /search", { query: `q=${inTurn(c.place.words.rare, turn)}`, holds: "<mark>" });
  await c.route("GET /recent", { holds: "<time" });
  await c.route("GET /graph", { holds: "copy-0001" });
  await c.route("GET /graph/*", { at, holds: "Graph around" });
  await c.route("GET /edit/*", { at, holds: 'id="editor"' });
  await c.route("GET /new", { holds: 'id="editor"' });
  await c.route("GET /history/*", { at, holds: "Version 1" });
  await c.route("GET /trash", { holds: "Deleted by" });
  await c.route("GET /trash/attachments", { holds: "Deleted by" });
  await c.route("GET /attachment/*", { at: PICTURE, holds: "Extra 1" });
};

const settingsPages: Scenario = async (c) => {
  for (const { url, title } of SECTION_GROUPS.flatMap(({ sections }) => sections))
    await c.route(`GET ${url}`, { holds: title });
};

/** No request has the address of an earlier one, so the page cache never answers. */
const publicPages: Scenario = async (admin, turn) => {
  const [c, query] = [admin.browser(), `turn=${turn}`];
  await c
    .as("anonymous")
    .route("GET /wiki/*", { at: withoutMd(notePath(c, turn)), query, holds: "<article" });
  await c.route("GET /sitemap.xml", { query, holds: "<loc>" });
  await c.as("one part").route("GET /sitemap.xml", { query: `part=0&${query}`, holds: "<url>" });
  await c.route("GET /feed.xml", { query, holds: "<entry>" });
  await c.route("GET /robots.txt", { query, holds: "Sitemap:" });
  for (const page of ["sign-in", "setup", "invite", "reset"])
    await c.route(`GET /${page}`, { query, holds: "<form" });
};

export const pages = { membersPages, settingsPages, publicPages };
