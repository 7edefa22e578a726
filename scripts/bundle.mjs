import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { plainFields, withSharedShapes } from "./shapes.mjs";

/** Bundles entry points for Node. One file per lazily loaded part keeps start-up short and threads small. */
export async function bundle(entryPoints, outdir) {
  const { outputFiles } = await build({
    write: false,
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // Each thread keeps the source text of what it loads. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 400,
    legalComments: "none",
    external: ["better-sqlite3"],
    // graphql-jit imports it, and with it a JSON Schema compiler, for an option that is off.
    alias: { "fast-json-stringify": "data:text/javascript,export default null" },
    mainFields: ["module", "main"],
    define: { "process.env.NODE_ENV": '"production"' },
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    plugins: [plainFields],
    logLevel: "warning",
  });
  mkdirSync(outdir, { recursive: true });
  for (const { path, text } of outputFiles)
    writeFileSync(path, asAscii(withSharedShapes(text)), { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

/** One wide character makes V8 store a whole file at two bytes each, and esbuild leaves those in patterns. */
function asAscii(code) {
  return code.replace(/[\x80-\uffff]/g, (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
