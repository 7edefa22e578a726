import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { browserAfter, join } from "../support/members.ts";
import { clientOf, SAVE, startServer } from "../support/server.ts";

const server = await startServer();
const saving = async (client, path) =>
  (await client.request(SAVE, { input: { path, content: "new" } })).code ?? "ok";
const paths = async (client) =>
  (await client.ok("{ notes { nodes { path } } }")).notes.nodes.map(({ path }) => path);
const restrict = (wiki, path, restricted = true) =>
  wiki.ok(`mutation { setRestricted(path: "${path}", restricted: ${restricted}) { path } }`);
const grant = (wiki, path, to, level) =>
  wiki.ok(`mutation { setGrant(path: "${path}", ${to}, level: ${level}) { path } }`);
const move = (client, from, to, confirm = false, field = "moveNote") =>
  client.request(
    `mutation { ${field}(from: "${from}", to: "${to}", confirm: ${confirm}) ${field === "moveNote" ? "{ path }" : ""} }`,
  );
const ruled = async (wiki) =>
  (await wiki.ok("{ accessRules { nodes { path } } }")).accessRules.nodes.map(({ path }) => path);
const soon = () => new Date(Date.now() + 2000).toISOString();

async function tokenOf(client, wiki, input) {
  const { createToken } = await client.ok(
    `mutation { createToken(input: { name: "t", ${input} }) { secret token { id } } }`,
  );
  return { ...server.client(wiki.name, createToken.secret), id: createToken.token.id };
}

describe("grants", () => {
  it("let a viewer write, keep an editor to reading, and end on the next request", async () => {
    const wiki = await server.wiki({ "HR/Pay.md": "", "Team/Plan.md": "" });
    const [viewer, editor] = [await join(server, wiki, "vera", "viewer"), await join(server, wiki, "ed")];
    const { createGroup } = await wiki.ok('mutation { createGroup(name: "Payroll") { id } }');
    const belong = (belongs) =>
      wiki.ok(
        `mutation { setGroupMember(group: ${createGroup.id}, member: ${editor.id}, belongs: ${belongs}) { id } }`,
      );
    await belong(true);
    await restrict(wiki, "HR");
    await grant(wiki, "HR", `group: ${createGroup.id}`, "READ");
    await grant(wiki, "Team", `member: ${viewer.id}`, "WRITE");

    expect([await paths(viewer), await paths(editor)]).toEqual([
      ["Team/Plan.md"],
      ["HR/Pay.md", "Team/Plan.md"],
    ]);
    expect([await saving(viewer, "Team/Sub/New.md"), await saving(viewer, "Top.md")]).toEqual([
      "ok",
      "FORBIDDEN",
    ]);
    expect([
      await saving(editor, "hr/New.md"),
      (await editor.note("HR/Pay.md", "writable")).writable,
    ]).toEqual(["FORBIDDEN", false]);
    expect(
      (
        await wiki.ok(
          '{ access(path: "HR/Pay.md") { publicBy restrictedBy grants { path level group { name } } } }',
        )
      ).access,
    ).toEqual({
      publicBy: null,
      restrictedBy: "HR/",
      grants: [{ path: "HR/", level: "READ", group: { name: "Payroll" } }],
    });

    await belong(false);
    await grant(wiki, "Team", `member: ${viewer.id}`, null);
    expect([await editor.note("HR/Pay.md"), await saving(viewer, "Team/Plan.md")]).toEqual([
      null,
      "FORBIDDEN",
    ]);
  });

  it("leave nothing on their places when their member or group goes", async () => {
    const wiki = await server.wiki({ "A/1.md": "", "B/1.md": "", "C/1.md": "", "HR/Pay.md": "" });
    const member = await join(server, wiki, "ed");
    await wiki.ok('mutation { createGroup(name: "Payroll") { id } }');
    await restrict(wiki, "HR");
    for (const path of ["A", "HR"]) await grant(wiki, path, `member: ${member.id}`, "READ");
    await grant(wiki, "B", "group: 1", "READ");
    await tokenOf(member, wiki, 'folder: "C"');
    await wiki.ok(`mutation { removeMember(member: ${member.id}) deleteGroup(group: 1) }`);
    expect(await ruled(wiki)).toEqual(["", "HR/"]);
  });

  it("are shown to those who may write in a place, and to no other member", async () => {
    const wiki = await server.wiki({ "HR/Pay.md": "", "Team/Plan.md": "" });
    const [viewer, editor] = [await wiki.as("viewer"), await wiki.as("editor")];
    await wiki.ok('mutation { createGroup(name: "Payroll") { id } }');
    await restrict(wiki, "HR");
    for (const path of ["HR", "Team"]) await grant(wiki, path, "group: 1", "READ");
    const ask = (client, path, select = "grants { group { name } }") =>
      client.request(`{ access(path: "${path}") { ${select} } }`);

    expect((await ask(editor, "Team/Plan.md")).data.access.grants).toEqual([{ group: { name: "Payroll" } }]);
    const refused = await Promise.all([
      ask(editor, "HR/Pay.md"),
      ask(editor, "HR/"),
      ask(viewer, "Team/Plan.md"),
      ask(editor, "Team", "withheldAttachments { path }"),
      ask(editor, "Team", "grants { group { members { nodes { login } } } }"),
    ]);
    expect(refused.map(({ code }) => code)).toEqual(["NOT_FOUND", ...Array(4).fill("FORBIDDEN")]);
  });

  it("answer for an unreadable note as for a missing one", async () => {
    const wiki = await server.wiki({ "HR/Pay.md": "" });
    await restrict(wiki, "HR");
    const editor = await wiki.as("editor");
    const answers = (name) =>
      Promise.all(
        [
          `deleteNote(path: "${name}")`,
          `moveNote(from: "${name}", to: "Out.md") { path }`,
          `saveNote(input: { path: "${name}", content: "", baseVersion: 0 }) { path }`,
        ].map(async (field) => (await editor.request(`mutation { ${field} }`)).text.replaceAll(name, "")),
      );
    expect(await answers("HR/Pay.md")).toEqual(await answers("HR/Nil.md"));
  });
});

describe("what is public", () => {
  it("closes with its folder, keeps an exception when the folder is opened again, and covers later notes", async () => {
    const wiki = await server.wiki({ "Blog/A.md": "", "Blog/Draft.md": "", "Blogger.md": "" });
    await wiki.publish("Blog");
    await wiki.publish("Blog/Draft.md", false);
    await wiki.publish("Blog");
    await wiki.save("Blog/B.md", "");
    expect(await paths(wiki.anonymous)).toEqual(["Blog/A.md", "Blog/B.md"]);
    await wiki.publish("Blogger.md");
    await wiki.publish("", false);
    expect(await paths(wiki.anonymous)).toEqual([]);
  });

  it("does not grow when a restriction is lifted", async () => {
    const wiki = await server.wiki({ "HR/Pay.md": "" });
    await restrict(wiki, "HR");
    await wiki.publish("");
    await restrict(wiki, "HR", false);
    expect([await paths(wiki.anonymous), await paths(await wiki.as("viewer"))]).toEqual([[], ["HR/Pay.md"]]);
  });

  it("is for admins to decide, on a path that exists", async () => {
    const wiki = await server.wiki({ "A.md": "" });
    await expect((await wiki.as("editor")).publish("A.md")).rejects.toThrow("FORBIDDEN");
    await expect(wiki.publish("A", false)).rejects.toThrow("NOT_FOUND");
  });

  it("gives anonymous readers the page, but not the source or the history", async () => {
    const wiki = await server.wiki({ "A.md": "shown %%hidden%%" });
    await wiki.publish("A.md");
    expect((await wiki.anonymous.note("A.md", "html")).html).toContain("shown");
    for (const field of ["content", "warnings", "revisions { nodes { version } }"]) {
      await expect(wiki.anonymous.note("A.md", field)).rejects.toThrow("UNAUTHENTICATED");
    }
  });
});

describe("a move", () => {
  it.each([
    ["Team/A.md", "Blog/A.md", "anyone on the web"],
    ["HR/Pay.md", "Team/Pay.md", "every member"],
  ])("from %s to %s says who could then read, and needs confirming", async (from, to, who) => {
    const wiki = await server.wiki({ "Team/A.md": "", "HR/Pay.md": "", "Blog/Post.md": "" });
    await wiki.publish("Blog");
    await restrict(wiki, "HR");
    expect((await move(wiki, from, to)).errors).toMatchObject([
      { message: expect.stringContaining(who), extensions: { code: "CONFLICT", needsConfirmation: true } },
    ]);
    expect(await wiki.note(to)).toBeNull();
    expect((await move(wiki, from, to, true)).errors).toBeUndefined();
    expect((await move(wiki, to, from)).errors).toBeUndefined();
  });

  it("takes a folder's rules along, but does not put them on a folder that it merges into", async () => {
    const wiki = await server.wiki({ "Blog/A.md": "", "HR/Pay.md": "", "Top.md": "" });
    await wiki.publish("Blog");
    await restrict(wiki, "HR");
    await move(wiki, "Blog", "Site", false, "moveFolder");
    await move(wiki, "HR", "Site/People", false, "moveFolder");
    expect([await paths(wiki.anonymous), await paths(await wiki.as("editor"))]).toEqual([
      ["Site/A.md"],
      ["Site/A.md", "Top.md"],
    ]);
    await move(wiki, "Site", "", false, "moveFolder");
    expect([await paths(wiki.anonymous), await paths(await wiki.as("editor"))]).toEqual([
      [],
      ["A.md", "Top.md"],
    ]);
  });

  it("takes rules along to the places that the folder's own files are leaving", async () => {
    const wiki = await server.wiki({ "V/X.md": "", "V/V/X.md": "", "V/HR/A.md": "", "V/V/HR/B.md": "" });
    for (const path of ["V/X.md", "V/V/X.md", "V/V/HR"]) await restrict(wiki, path);
    expect((await move(wiki, "V", "", false, "moveFolder")).errors).toBeUndefined();
    expect(await ruled(wiki)).toEqual(["", "X.md", "V/X.md", "V/HR/"]);
    expect(await paths(await wiki.as("editor"))).toEqual(["HR/A.md"]);
  });

  it("needs no confirming on account of a token that has expired", async () => {
    const wiki = await server.wiki({ "HR/Pay.md": "", "Inbox/A.md": "" });
    for (const path of ["HR", "Inbox"]) await restrict(wiki, path);
    const token = await tokenOf(wiki, wiki, `role: VIEWER, folder: "Inbox", expiresAt: "${soon()}"`);
    await expect
      .poll(async () => (await token.request("{ __typename }")).status, { timeout: 20_000 })
      .toBe(401);
    expect((await move(wiki, "HR/Pay.md", "Inbox/Pay.md")).errors).toBeUndefined();
  });

  it("is refused for a folder that holds something the editor cannot read, without naming it", async () => {
    const wiki = await server.wiki({ "Team/A.md": "", "Team/Layoffs.md": "" });
    await restrict(wiki, "Team/Layoffs.md");
    const { code, text } = await move(await wiki.as("editor"), "Team", "Open", true, "moveFolder");
    expect([code, text.includes("Layoffs")]).toEqual(["FORBIDDEN", false]);
  });

  it("writes a private note's new name into a public one only when confirmed", async () => {
    const wiki = await server.wiki({ "Open.md": "[[Plan]]", "Plan.md": "" });
    await wiki.publish("Open.md");
    expect((await move(wiki, "Plan.md", "Merger.md")).message).toMatch(/Merger\.md.*anyone on the web/);
    await move(wiki, "Plan.md", "Merger.md", true);
    expect((await wiki.note("Open.md")).content).toBe("[[Merger]]");
  });

  it("cannot be used to make a link spell out an unreadable note's path", async () => {
    const wiki = await server.wiki({ "HR/Firing/Plan.md": "", "Probe.md": "[[Plan]]", "Scratch.md": "" });
    await restrict(wiki, "HR");
    const editor = await wiki.as("editor");
    expect((await move(editor, "Scratch.md", "Plan.md", true)).errors).toBeUndefined();
    expect((await editor.note("Probe.md")).content).toBe("[[Plan]]");
  });
});

describe("a token", () => {
  it("that is read-only or limited to a folder cannot get past its limit, even an admin's", async () => {
    const wiki = await server.wiki({ "Docs/A.md": "", "Top.md": "" });
    const readOnly = await tokenOf(wiki, wiki, "role: ADMIN, readOnly: true");
    const limited = await tokenOf(wiki, wiki, 'role: ADMIN, folder: "Docs"');
    expect([await paths(readOnly), await paths(limited)]).toEqual([["Docs/A.md", "Top.md"], ["Docs/A.md"]]);
    expect([
      await saving(readOnly, "Top.md"),
      await saving(limited, "Top.md"),
      await saving(limited, "Docs/B.md"),
    ]).toEqual(["FORBIDDEN", "FORBIDDEN", "ok"]);
    for (const token of [readOnly, limited]) {
      await expect(token.publish("Docs")).rejects.toThrow("FORBIDDEN");
      await expect(tokenOf(token, wiki, "role: ADMIN")).rejects.toThrow("FORBIDDEN");
    }
  });

  it("follows its person's role, makes no other, and ends with them", async () => {
    const wiki = await server.wiki();
    const member = await join(server, wiki, "ed");
    const token = await tokenOf(member, wiki, "");
    expect(await saving(token, "A.md")).toBe("ok");
    await expect(tokenOf(token, wiki, "")).rejects.toThrow("FORBIDDEN");
    await wiki.ok(`mutation { setRole(member: ${member.id}, role: VIEWER) { id } }`);
    expect(await saving(token, "B.md")).toBe("FORBIDDEN");
    await wiki.ok(`mutation { removeMember(member: ${member.id}) }`);
    expect([
      (await token.request("{ caller { name } }")).status,
      (await member.ok("{ caller { name } }")).caller,
    ]).toEqual([401, null]);
  });

  it("stops when it is revoked or expires", async () => {
    const wiki = await server.wiki();
    const [revoked, expiring] = [
      await tokenOf(wiki, wiki, "role: VIEWER"),
      await tokenOf(wiki, wiki, `role: VIEWER, expiresAt: "${soon()}"`),
    ];
    await wiki.ok(`mutation { revokeToken(id: ${revoked.id}) }`);
    expect((await revoked.request("{ __typename }")).status).toBe(401);
    await sleep(2100);
    expect(await expiring.request("{ __typename }")).toMatchObject({
      status: 401,
      message: expect.stringContaining("expired"),
    });
  });
});

it("ends a share link for those who opened it, when it is revoked or expires", async () => {
  const wiki = await server.wiki({ "A.md": "", "B.md": "" });
  const open = async (args) => {
    const { link } = await wiki.ok(`mutation { link: createShareLink(${args}) { url shareLink { id } } }`);
    return { ...link, browser: browserAfter(server, wiki, await wiki.anonymous.http(link.url)) };
  };
  const [revoked, expiring] = [
    await open('path: "A.md"'),
    await open(`path: "B.md", expiresAt: "${soon()}"`),
  ];
  expect((await revoked.browser.http("/wiki/A")).status).toBe(200);
  await wiki.ok(`mutation { revokeShareLink(id: ${revoked.shareLink.id}) }`);
  expect([
    (await revoked.browser.http("/wiki/A")).status,
    (await wiki.anonymous.http(revoked.url)).status,
  ]).toEqual([404, 404]);
  await sleep(2100);
  expect(await paths(expiring.browser)).toEqual([]);
});

it("opens by a share link only the attachments that an admin added, until the link ends", async () => {
  const wiki = await server.wiki({
    "Trip/Plan.md": "![[map.png]] ![[bill.png]]",
    "Trip/Own.md": "![[own.png]]",
  });
  const files = ["map.png", "bill.png", "own.png"];
  for (const path of files) await wiki.http(`/files/${path}`, { method: "PUT", body: path });
  await restrict(wiki, "Trip/Own.md");
  const LINK = "id withheldAttachments { path }";
  const { link } = await wiki.ok(
    `mutation { link: createShareLink(path: "Trip") { url shareLink { ${LINK} } } }`,
  );
  const withheld = ({ withheldAttachments }) => withheldAttachments.map(({ path }) => path).sort();
  expect(withheld(link.shareLink)).toEqual(["bill.png", "map.png"]);

  const add = (paths) =>
    wiki.request(
      `mutation { added: addToShareLink(id: 1, attachments: ${JSON.stringify(paths)}) { ${LINK} } }`,
    );
  expect((await add(["bill.png", "Trip/Own.md"])).code).toBe("NOT_FOUND");
  expect(withheld((await add(["map.png", "MAP.png"])).data.added)).toEqual(["bill.png"]);
  const opened = await wiki.anonymous.http(link.url);
  expect(opened.headers.location).toBe("/wiki/Trip/");
  const guest = browserAfter(server, wiki, opened);
  const statuses = (client) =>
    Promise.all(files.map(async (path) => (await client.http(`/files/${path}`)).status));
  expect([await statuses(guest), await statuses(wiki.anonymous)]).toEqual([
    [200, 404, 404],
    [404, 404, 404],
  ]);
  expect((await wiki.ok("{ shareLinks { nodes { path } } }")).shareLinks.nodes).toEqual([{ path: "Trip/" }]);

  await wiki.ok("mutation { revokeShareLink(id: 1) }");
  expect(await statuses(guest)).toEqual([404, 404, 404]);
  expect(await ruled(wiki)).toEqual(["", "Trip/Own.md"]);
});

it("keeps a deleted attachment under its folder's rules, as they come, move and go", async () => {
  const wiki = await server.wiki({ "Board/A.md": "" });
  const editor = await wiki.as("editor");
  await wiki.http("/files/Board/pay.csv", { method: "PUT", body: "figures" });
  await wiki.ok('mutation { deleteAttachment(path: "Board/pay.csv") }');
  const listed = async () =>
    (await editor.ok('{ formerAttachments(path: "Board/pay.csv") { nodes { id } } }')).formerAttachments
      .nodes;
  const [{ id }] = await listed();
  const restoring = () => editor.request(`mutation { restoreAttachment(id: ${id}) { path } }`);

  await restrict(wiki, "Board");
  expect((await move(wiki, "Board", "Directors", false, "moveFolder")).errors).toBeUndefined();
  expect([await listed(), (await restoring()).code]).toEqual([[], "NOT_FOUND"]);
  await restrict(wiki, "Directors", false);
  expect((await restoring()).data.restoreAttachment.path).toBe("Directors/pay.csv");
});

it("takes deleted notes along with their folder, but never to where more members would see them", async () => {
  const notes = ["Team/Gone.md", "Team/Own.md", "Old/Gone.md", "HR/Sub/Gone.md"];
  const kept = ["Team/A.md", "Old/A.md", "HR/Sub/A.md"];
  const wiki = await server.wiki(Object.fromEntries([...notes, ...kept].map((path) => [path, ""])));
  const trash = async (client) =>
    (await client.ok("{ trash { nodes { path } } }")).trash.nodes.map(({ path }) => path).reverse();
  await restrict(wiki, "HR");
  await wiki.publish("Team/Own.md");
  for (const path of notes) await wiki.remove(path);

  await move(wiki, "Team", "Board", false, "moveFolder");
  await restrict(wiki, "Board");
  await move(wiki, "Old", "HR/Old", false, "moveFolder");
  await move(wiki, "HR/Sub", "Open", true, "moveFolder");
  expect(await trash(await wiki.as("editor"))).toEqual([]);
  expect(await trash(wiki)).toEqual(["Board/Gone.md", "Board/Own.md", "HR/Old/Gone.md", "HR/Sub/Gone.md"]);
  expect(await paths(await wiki.as("editor"))).toEqual(["Open/A.md"]);
});

it.each(["HR/Sub/Old/Pay.md", "HR/Sub/Old"])(
  "asks before a rule on %s takes a deleted note along to where more members would see it",
  async (ruledPlace) => {
    const wiki = await server.wiki({ "HR/Sub/Old/Pay.md": "", "HR/Sub/Kept.md": "" });
    const [member, editor] = [await join(server, wiki, "ed"), await wiki.as("editor")];
    const trash = async () => (await editor.ok("{ trash { nodes { path } } }")).trash.nodes;
    for (const path of ["HR", "HR/Sub/Kept.md"]) await restrict(wiki, path);
    await grant(wiki, ruledPlace, `member: ${member.id}`, "READ");
    await wiki.remove("HR/Sub/Old/Pay.md");

    const refused = await move(wiki, "HR/Sub", "Open", false, "moveFolder");
    expect(await trash()).toEqual([]);
    expect(refused.errors[0].extensions).toEqual({ code: "CONFLICT", needsConfirmation: true });
    await move(wiki, "HR/Sub", "Open", true, "moveFolder");
    expect(await trash()).toEqual([{ path: "Open/Old/Pay.md" }]);
  },
);

it("keeps the last admin", async () => {
  const wiki = await server.wiki();
  const admin = await join(server, wiki, "ada", "admin");
  for (const field of [
    `removeMember(member: ${admin.id})`,
    `setRole(member: ${admin.id}, role: EDITOR) { id }`,
  ]) {
    expect((await admin.request(`mutation { ${field} }`)).message).toContain("last admin");
  }
  await join(server, wiki, "bo", "admin");
  expect((await admin.request(`mutation { removeMember(member: ${admin.id}) }`)).errors).toBeUndefined();
});

it("lets no credential of one tenant open another, though their ids and rules match", async () => {
  const [one, two] = [await server.wiki({ "A.md": "" }), await server.wiki({ "A.md": "" })];
  const [member] = [await join(server, one, "ada"), await join(server, two, "ada")];
  const share = 'mutation { createShareLink(path: "") { url } }';
  const [{ createShareLink }] = [await one.ok(share), await two.ok(share)];
  const guest = browserAfter(server, one, await one.anonymous.http(createShareLink.url));
  for (const { cookie } of [member, guest]) {
    expect(await paths(clientOf(server.port, one.name, undefined, { cookie }))).toEqual(["A.md"]);
    expect(await paths(clientOf(server.port, two.name, undefined, { cookie }))).toEqual([]);
  }
  expect((await server.client(two.name, one.token).request("{ __typename }")).status).toBe(401);
  expect((await two.anonymous.http(createShareLink.url)).status).toBe(404);
});

it("audits an admin's action with its transaction, and keeps secrets out of the audit log and the server's", async () => {
  const wiki = await server.wiki({ "A.md": "" });
  await wiki.request('mutation { createGroup(name: "Undone") { id } deleteNote(path: "Missing.md") }');
  const made =
    await wiki.ok(`mutation { setPublic(path: "A.md", public: true) createShareLink(path: "A.md") { url }
    createWebhook(input: { url: "http://127.0.0.1:9/hook?key=hush" }) { secret } }`);
  const { data, text } = await wiki.request("{ auditLog { nodes { actor action details } } }");
  expect(data.auditLog.nodes.map(({ actor, action }) => `${actor}: ${action}`)).toEqual([
    "admin: create webhook",
    "admin: create share link",
    "admin: set public",
    "operator: create token",
  ]);
  await wiki.anonymous.http(made.createShareLink.url);
  await expect
    .poll(() => server.logs().some((line) => line.tenant === wiki.name && line.operation === "share"))
    .toBe(true);
  for (const secret of [wiki.token, made.createShareLink.url.slice(7), made.createWebhook.secret, "hush"]) {
    expect(text + server.output.stderr).not.toContain(secret);
  }
});
