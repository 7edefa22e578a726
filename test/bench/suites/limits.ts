import { deepStrictEqual, match, strictEqual } from "node:assert/strict";
import { createCipheriv, createHash, hash } from "node:crypto";
import { appendFileSync, createReadStream, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import yauzl from "yauzl";
import { stored, writeZip, type ZipEntry, zeros } from "../../vault/raw-zip.ts";
import { type Carrel, createWiki, serve, type Wiki } from "../harness/carrel.ts";
import { noteCount, type Options, type Suite } from "../harness/options.ts";
import { figure, printTable, progress, verdict } from "../harness/report.ts";
import { launch, ROOT, scratch } from "../harness/resources.ts";
import { timed } from "../harness/samples.ts";
import { ask } from "../harness/side.ts";
import { megabytes } from "../harness/usage.ts";

// The limits that are too large for the tests, each at its value and one past it. Hidden files count towards an
// archive's limits, so `--shrink` hides a share of the files and still meets each limit exactly.

const MIB = 2 ** 20;
const GIB = 2 ** 30;
const ENTRIES = 250_000;
/** A thread whose heap passes this is killed. Buffers lie outside the heap, so resident memory has it as a target. */
const CAP_MB = 768;

/** A server with an empty tenant, and the steps measured on it. */
class Trial {
  readonly rows: string[][] = [];
  private commandPeak = 0;

  constructor(
    private readonly wiki: Wiki,
    readonly carrel: Carrel,
  ) {}

  async step(name: string, work: () => Promise<unknown>): Promise<void> {
    // Sets the peak back to the present size.
    writeFileSync(`/proc/${this.carrel.child.pid}/clear_refs`, "5");
    this.commandPeak = 0;
    const { ms } = await timed(work);
    const server = megabytes(this.carrel.child, "VmHWM");
    const cells = [name, figure(ms / 1000), figure(server), this.commandPeak ? figure(this.commandPeak) : ""];
    progress(cells.join("  "));
    this.rows.push([...cells, ...verdict(Math.max(server, this.commandPeak), "at most", CAP_MB, " MB")]);
  }

  /** Runs a command, which must exit with this code and print this. */
  async command(args: string[], code: number, printed: RegExp): Promise<void> {
    const place = ["--data", this.wiki.data, "--tenant", "bench"];
    const child = launch(process.execPath, [join(ROOT, "dist/carrel.js"), ...args, ...place]);
    const watch = setInterval(() => {
      this.commandPeak = Math.max(this.commandPeak, megabytes(child, "VmHWM") || 0);
    }, 20);
    const [output, exit] = await Promise.all([
      text(child.stdout),
      child.exited.finally(() => clearInterval(watch)),
    ]);
    match(output + readFileSync(child.log, "utf8"), printed);
    strictEqual(exit, code);
  }

  /** Without a Content-Length among the headers, the body goes in chunks. */
  send(method: string, path: string, headers = {}, body: Readable = Readable.from([])) {
    const { port, host, token } = this.carrel;
    const all = { host, authorization: `Bearer ${token}`, ...headers };
    return new Promise<IncomingMessage>((resolve, reject) => {
      const sent = request({ host: "127.0.0.1", port, method, path, headers: all, agent: false }, resolve);
      body.pipe(sent.on("error", reject).on("close", () => body.destroy()));
    });
  }

  /** Sends a file, and returns the answer, which must have this status. */
  async upload(method: string, path: string, file: string, status: number, declared = true): Promise<string> {
    const length = declared && { "content-length": statSync(file).size };
    const headers = { connection: "keep-alive", ...length };
    const response = await this.send(method, path, headers, createReadStream(file, { highWaterMark: MIB }));
    const { socket, statusCode } = response;
    const answer = await text(response);
    socket.destroy();
    strictEqual(statusCode, status, answer);
    return answer;
  }

  /** Uploads a zip, and waits for the report of its import. */
  async importZip(file: string): Promise<{ error: string | null; created: number; skipped: number }> {
    const { id } = JSON.parse(await this.upload("POST", "/vault/imports", file, 202));
    const read = async (fields: string) =>
      (await ask(this.carrel, `{ vaultImport(id: ${id}) { ${fields} } }`)).vaultImport;
    for (let now = await read("finished"); !now.finished; now = await read("finished job { error }")) {
      if (now.job?.error) throw await this.carrel.child.failure(`The import failed: ${now.job.error}`);
      await sleep(100);
    }
    return read("error created: count(outcome: CREATED) skipped: count(outcome: SKIPPED)");
  }

  async takesZip(file: string, created: number): Promise<void> {
    deepStrictEqual(await this.importZip(file), { error: null, created, skipped: 0 });
  }

  async refusesZip(file: string, cause: RegExp): Promise<void> {
    const { error, created } = await this.importZip(file);
    match(String(error), cause);
    strictEqual(created, 0);
  }

  async hashAt(path: string): Promise<string> {
    return hashOf(await this.send("GET", `/files/${path}`));
  }
}

async function hashOf(pieces: AsyncIterable<Buffer>): Promise<string> {
  const sum = createHash("sha256");
  for await (const piece of pieces) sum.update(piece);
  return sum.digest("hex");
}

/** Bytes that do not compress, and are the same for each seed. */
function noise(size: number, seed = 0): Buffer {
  return createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(size));
}

function fileOf(bytes: Buffer, name: string, folder = scratch()): string {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

function zipOf(entries: Iterable<ZipEntry>, size?: number): string {
  return writeZip(join(scratch(), "vault.zip"), entries, size);
}

async function attachment(trial: Trial): Promise<void> {
  const bytes = noise(GIB);
  const [file, sha256] = [fileOf(bytes, "film.mp4"), hash("sha256", bytes)];
  await trial.step("Upload 1 GiB", () => trial.upload("PUT", "/files/film.mp4", file, 201));
  appendFileSync(file, "!");
  for (const declared of [true, false]) {
    await trial.step(`Refuse a byte more, ${declared ? "declared" : "in chunks"}`, async () =>
      match(await trial.upload("PUT", "/files/film.mp4", file, 413, declared), /at most 1024 MiB/),
    );
  }
  await trial.step("Download", async () => strictEqual(await trial.hashAt("film.mp4"), sha256));
  await trial.step("Ranges: the first, middle and last MiB, and past the end", async () => {
    const range = (start: number) =>
      trial.send("GET", "/files/film.mp4", { range: `bytes=${start}-${start + MIB - 1}` });
    for (const start of [0, GIB / 2 - 1, GIB - MIB, GIB - 1])
      strictEqual(await hashOf(await range(start)), hash("sha256", bytes.subarray(start, start + MIB)));
    strictEqual((await range(GIB)).resume().statusCode, 416);
  });
  const folder = scratch();
  await trial.step("Export to a folder", () => trial.command(["export", folder], 0, /Exported 1 file/));
  strictEqual(await hashOf(createReadStream(join(folder, "film.mp4"))), sha256);
}

async function attachmentInVault(trial: Trial): Promise<void> {
  const [bytes, folder] = [noise(GIB), scratch()];
  const sha256 = hash("sha256", bytes);
  fileOf(bytes, "film.mp4", folder);
  fileOf(Buffer.alloc(GIB + 1), "longer.mp4", folder);
  await trial.step("Import 1 GiB, and skip a file of a byte more", () =>
    trial.command(["import", folder], 2, /1 new.*longer.mp4: An attachment can be at most 1024 MiB/s),
  );
  const file = join(scratch(), "export.zip");
  await trial.step("Export as a zip, over HTTP", async () => {
    for await (const piece of await trial.send("GET", "/vault/export.zip")) appendFileSync(file, piece);
  });
  const zip = await yauzl.openPromise(file);
  strictEqual(zip.entryCount, 1);
  for await (const entry of zip.eachEntry())
    strictEqual(await hashOf(await zip.openReadStreamPromise(entry)), sha256);
  await trial.step("Import that zip again", () => trial.command(["import", file], 0, /1 unchanged/));
}

async function archiveSize(trial: Trial): Promise<void> {
  const films = [noise(GIB, 1), noise(GIB - MIB, 2)];
  const entries = films.map((bytes, n): ZipEntry => [`${n}.mp4`, stored(bytes)]);
  const file = zipOf(entries, 2 * GIB);
  await trial.step("Upload and import a zip of 2 GiB", () => trial.takesZip(file, 2));
  for (const [n, bytes] of films.entries())
    strictEqual(await trial.hashAt(`${n}.mp4`), hash("sha256", bytes));
  appendFileSync(file, "!");
  await trial.step("Refuse a byte more", async () =>
    match(await trial.upload("POST", "/vault/imports", file, 413), /zip can be at most 2048 MiB/),
  );
}

async function unpackedSize(trial: Trial, options: Options): Promise<void> {
  const piece = zeros(64 * MIB);
  for (const [name, size, pieces] of [
    ["100 times its 16 MiB", 16 * MIB, 25],
    ["32 GiB", 400 * MIB, 512],
  ] as const) {
    const shown = Math.max(1, noteCount(pieces, options));
    const entries = Array.from(
      { length: pieces },
      (_, n): ZipEntry => [`${n < shown ? "" : "."}${pieces}/${n}.bin`, piece],
    );
    const [most, more] = [zipOf(entries, size), zipOf([...entries, ["more.bin", zeros(1)]], size)];
    await trial.step(`Import a zip that unpacks to ${name}`, () => trial.takesZip(most, shown));
    strictEqual(await trial.hashAt(`${pieces}/${shown - 1}.bin`), hash("sha256", Buffer.alloc(piece.size)));
    await trial.step("Refuse a byte more", () =>
      trial.refusesZip(more, new RegExp(`may unpack to at most ${pieces * 64} MiB`)),
    );
  }
}

/** Short notes, of which all but the first `shown` are hidden. */
function* notes(count: number, shown: number, folderOf: (n: number) => string): Generator<ZipEntry> {
  for (let n = 0; n < count; n++) {
    const name = `${n < shown ? "n" : "."}${String(n).padStart(6, "0")}.md`;
    yield [folderOf(n) + name, stored(Buffer.from(`Some word${n}.\n`))];
  }
}

async function checkNotes({ carrel }: Trial, count: number): Promise<void> {
  deepStrictEqual(
    await ask(
      carrel,
      `{ notes { totalCount } search(query: "word${count - 1}") { nodes { note { content } } } }`,
    ),
    { notes: { totalCount: count }, search: { nodes: [{ note: { content: `Some word${count - 1}.\n` } }] } },
  );
}

const TOO_MANY = /at most 250000 files and folders/;

function entriesInZip(folderOf: (n: number) => string) {
  return async (trial: Trial, options: Options): Promise<void> => {
    const shown = noteCount(ENTRIES, options);
    const [most, more] = [ENTRIES, ENTRIES + 1].map((count) => zipOf(notes(count, shown, folderOf)));
    await trial.step("Refuse a zip of 250,001 notes", () => trial.refusesZip(more, TOO_MANY));
    await trial.step("Upload and import 250,000", () => trial.takesZip(most, shown));
    await checkNotes(trial, shown);
    await trial.step("Export them as a zip", () =>
      trial.command(["export", join(scratch(), "export.zip")], 0, new RegExp(`Exported ${shown} files`)),
    );
  };
}

async function entriesInFolder(trial: Trial, options: Options): Promise<void> {
  const [folder, folders] = [scratch(), 500];
  const shown = noteCount(ENTRIES - folders, options);
  for (let n = 0; n < folders; n++) mkdirSync(join(folder, `${n}`));
  for (const [path, { bytes }] of notes(ENTRIES - folders, shown, (n) => `${n % folders}/`))
    fileOf(bytes, path, folder);
  await trial.step("Import 250,000 files and folders", () =>
    trial.command(["import", folder], 0, new RegExp(`${shown} new`)),
  );
  fileOf(Buffer.from("One more."), "more.md", folder);
  await trial.step("Refuse one more", () => trial.command(["import", folder], 1, TOO_MANY));
  await checkNotes(trial, shown);
}

function suite(
  name: string,
  caption: string,
  work: (trial: Trial, options: Options) => Promise<void>,
): Suite {
  async function run(options: Options): Promise<void> {
    const inherited = process.env.NODE_OPTIONS ?? "";
    process.env.NODE_OPTIONS = `${inherited} --max-old-space-size=${CAP_MB}`;
    const wiki = await createWiki();
    const trial = new Trial(wiki, { ...(await serve(wiki)), token: wiki.admin });
    await work(trial, options);
    process.env.NODE_OPTIONS = inherited;
    printTable(
      `${caption}, with each heap capped at ${CAP_MB} MB.`,
      ["Step", "Seconds", "Server's peak MB", "Command's peak MB", "Target", "Met"],
      trial.rows,
    );
  }
  return { name: `limits-${name}`, needs: [], onRequest: true, run };
}

export const limits: Suite[] = [
  suite("attachment", "The largest attachment", attachment),
  suite("vault", "The largest attachment in a vault", attachmentInVault),
  suite("zip", "The largest uploaded zip", archiveSize),
  suite("unpacked", "The most that a zip may unpack to", unpackedSize),
  suite("folder", "The most entries in a folder", entriesInFolder),
  suite(
    "entries",
    "The most entries in a zip",
    entriesInZip((n) => `Folder ${n % 500}/`),
  ),
];
