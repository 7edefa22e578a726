import { mkdirSync } from "node:fs";
import { expect, it } from "vitest";
import { lockFolder } from "../../src/engine/tenants/folder.ts";
import { offerOperator } from "../../src/operator/socket.ts";
import { carrel, carrelOk } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

const data = scratch();
await carrelOk("tenant", "create", "main", "--data", data);

async function refusal(...args: string[]) {
  const { code, stderr } = await carrel([...args, "--data", data]);
  expect(code).toBe(1);
  return stderr;
}

it.each(["import --dry-run", "export", "backup"])(
  "%s does not take an empty path, as from an unset variable, for the current folder",
  async (command) => {
    expect(await refusal(...command.split(" "), "")).toContain("It cannot be empty.");
  },
);

it("says why an export cannot go where it was sent", async () => {
  const out = scratch({ file: "" });
  mkdirSync(`${out}/folder.zip`);
  for (const path of ["file", "file/below", "file/wiki.zip"])
    expect(await refusal("export", `${out}/${path}`)).toContain("is a file, or lies inside one");
  expect(await refusal("export", `${out}/folder.zip`, "--overwrite")).toContain("is a folder");
});

it.each(["*.wiki.example.org", "wiki.example.org?x", "root@wiki.example.org", "https://wiki.example.org"])(
  "refuses %s as the server's domain",
  async (domain) => {
    expect(await refusal("config", "--domain", domain)).toContain("must be a bare host name");
  },
);

it("does not report a backup that the server wrote where the command cannot see it", async () => {
  const folder = scratch();
  const lock = lockFolder(folder);
  // As a server with a /tmp of its own answers.
  const socket = await offerOperator(folder, { copyTenant: async () => 4096 });
  const result = await carrel(["backup", `${scratch()}/main.db`, "--data", folder]);
  await socket.close().finally(lock.release);
  expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("cannot see") });
});
