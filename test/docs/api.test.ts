import { describe, expect, it } from "vitest";
import { programAt } from "../support/programs.ts";
import { startServer } from "../support/server.ts";
import { blocksOf, examplesOf, startExample } from "./examples.ts";

const server = await startServer();
const CURL = programAt("curl");
const VARIES = "...";

function patternOf(output) {
  const literals = output.trim().split(VARIES);
  return new RegExp(`^${literals.map((text) => text.replace(/[^\w\s]/g, "\\$&")).join('[^\\s"]+')}$`);
}

describe.for(["api.md", "mcp.md"])("the examples of %s", async (page) => {
  const wiki = await server.wiki();
  const examples = examplesOf(page);

  it("all show their output, but for the one that makes a token", () => {
    const shown = examples.flatMap(({ code, output }) => [code, output]);
    const rest = blocksOf(page).filter(({ code }) => !shown.includes(code));
    expect(rest.map(({ code }) => code)).toEqual([expect.stringContaining("carrel token create")]);
  });

  it("begin by making a token, on an empty wiki", async () => {
    const { code } = blocksOf(page).find(({ code }) => code.includes("carrel token create"));
    const carrel = `carrel() { "${process.execPath}" dist/carrel.js "$@" --data "${server.data}" --tenant ${wiki.name}; }`;
    const script = `${carrel}\n${code}echo "Made $CARREL_TOKEN"`;
    const printed = startExample({ language: "sh", code: script }, server, wiki);
    await expect.poll(printed).toContain("Made");
    expect(printed()).toMatch(/^Made \S+$/);
  });

  it.skipIf(!CURL).for(examples)("print what the page says: $place", async (example) => {
    if (example.language === "graphql") {
      const expected = JSON.parse(example.output, (_, value) =>
        value === VARIES ? expect.anything() : value,
      );
      expect(JSON.parse((await wiki.request(example.code)).text)).toEqual(expected);
    } else {
      await expect.poll(startExample(example, server, wiki)).toMatch(patternOf(example.output));
    }
  });
});

it("the graphql-sse example misses nothing that is saved while it cannot reach the server", async () => {
  const first = await startServer();
  const wiki = await first.wiki();
  const example = examplesOf("api.md").find(({ code }) => code.includes('from "graphql-sse"'));
  const printed = startExample(example, first, wiki);
  await expect.poll(printed).toBe("Listening");
  await wiki.save("Before.md", "");
  await expect.poll(printed).toContain("Before.md");
  await first.stop();

  const elsewhere = await startServer({ data: first.data });
  await elsewhere.client(wiki.name, wiki.token).save("Meanwhile.md", "");
  await elsewhere.stop();
  await startServer({ data: first.data, args: ["--port", String(first.port)] });
  await expect.poll(printed, { timeout: 90_000 }).toBe("Listening\nCREATED Before.md\nCREATED Meanwhile.md");
});
