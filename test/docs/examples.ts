import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { onTestFinished } from "vitest";

/** The fenced blocks of a page of the docs. */
export function blocksOf(page: string) {
  return new MarkdownIt()
    .parse(readFileSync(`docs/${page}`, "utf8"), {})
    .filter(({ type }) => type === "fence")
    .map(({ info, content, map }) => ({ language: info, code: content, place: `${page}:${map[0] + 1}` }));
}

/** The blocks that are followed by their output. */
export function examplesOf(page: string) {
  return blocksOf(page).flatMap((block, n, blocks) =>
    ["json", "text"].includes(block.language) ? { ...blocks[n - 1], output: block.code } : [],
  );
}

const PROGRAMS = { sh: ["sh", "-c"], js: [process.execPath, "--input-type=module", "-e"] };

/** Starts an example as a reader would, and ends it with the test. The result gives all that it has printed. */
export function startExample({ language, code }, { port }, wiki) {
  const [program, ...args] = PROGRAMS[language];
  const child = spawn(program, [...args, code], {
    env: {
      PATH: process.env.PATH,
      WIKI_URL: `http://127.0.0.1:${port}/t/${wiki.name}/graphql`,
      CARREL_TOKEN: wiki.token,
    },
    // In a group of its own, so that a shell's curl ends with it.
    detached: true,
  });
  onTestFinished(() => {
    if (child.exitCode === null) process.kill(-child.pid);
  });
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      printed += text;
    });
  }
  return () => printed.trim();
}
