import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "../../support/ports.ts";
import type { Note } from "../harness/corpus.ts";
import { untilListening } from "../harness/reference.ts";
import { launch, runToEnd, scratch } from "../harness/resources.ts";
import type { Call } from "../harness/side.ts";
import { edited } from "../load/workloads.ts";
import { examinedLoad, prepareLoad } from "../load/wrk.ts";

/** In memory, over REST, with no sign-in. It answers a save before writing it to disk. */
export async function serveTiddlyWiki(peers: string, notes: Note[]) {
  const program = join(peers, "tiddlywiki/node_modules/tiddlywiki/tiddlywiki.js");
  const wiki = join(scratch(), "wiki");
  await runToEnd(process.execPath, [program, wiki, "--init", "server"]);
  const info = JSON.parse(readFileSync(join(wiki, "tiddlywiki.info"), "utf8"));
  info.plugins.push("tiddlywiki/markdown");
  writeFileSync(join(wiki, "tiddlywiki.info"), JSON.stringify(info));
  const tiddlers = [
    { title: "$:/config/Server/AllowAllExternalFilters", text: "yes" },
    ...notes.map(({ path, text }) => ({ title: path, type: "text/markdown", text })),
  ];
  mkdirSync(join(wiki, "tiddlers"));
  for (const [n, tiddler] of tiddlers.entries())
    writeFileSync(join(wiki, `tiddlers/${n}.json`), JSON.stringify([tiddler]));

  const port = await freePort();
  const child = launch(process.execPath, [program, wiki, "--listen", "host=127.0.0.1", `port=${port}`]);
  child.stdout.resume();
  await untilListening(child, port, "TiddlyWiki");
  const side = { name: "TiddlyWiki", port, host: `127.0.0.1:${port}`, token: "" };
  const headers = { host: side.host, "x-requested-with": "TiddlyWiki" };
  const tiddler = (title: string): Call => ({
    path: `/recipes/default/tiddlers/${encodeURIComponent(title)}`,
    headers,
  });

  return {
    reads: () =>
      examinedLoad(
        side,
        notes.map(({ path, text }) => ({
          call: tiddler(path),
          isRight: (body) => JSON.parse(body.toString()).text === text,
        })),
      ),
    searches: (words: string[]) =>
      examinedLoad(
        side,
        words.map((word) => ({
          call: {
            path: `/recipes/default/tiddlers.json?filter=${encodeURIComponent(`[!is[system]search[${word}]limit[10]]`)}`,
            headers,
          },
          isRight: (body) => JSON.parse(body.toString()).length > 0,
        })),
      ),
    /** Between its turns it is suspended: it would go on writing its backlog to disk while others are measured. */
    async saves() {
      const load = await prepareLoad(
        side,
        notes.map(({ path, text }) => ({
          ...tiddler(path),
          method: "PUT",
          body: JSON.stringify({ title: path, type: "text/markdown", text: edited(text) }),
        })),
        { pattern: "^$" },
      );
      return async (seconds: number) => {
        child.signal("SIGCONT");
        try {
          return await load(seconds);
        } catch (error) {
          throw await child.failure(String(error));
        } finally {
          child.signal("SIGSTOP");
        }
      };
    },
  };
}
