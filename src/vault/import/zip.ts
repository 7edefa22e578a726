import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import { checkSize, MIB } from "../../attachments/transfer.ts";
import { messageOf, Refusal } from "../../engine/errors.ts";
import { folderOf, foldersAbove, nameOf } from "../../files/paths.ts";
import { paced } from "./paced.ts";
import {
  checkEntryCount,
  EMPTY,
  type Entry,
  HIDDEN,
  ignored,
  isHidden,
  type Source,
  skipped,
  Unreadable,
} from "./source.ts";
import { FileReader, type ZipReader } from "./zip-reader.ts";

const MAX_UNPACKED = 32 * 1024 * MIB;
/** Text shrinks to about a third. A zip that unpacks to less than `ALWAYS_UNPACKED` may shrink by any ratio. */
const MAX_RATIO = 100;
const ALWAYS_UNPACKED = 256 * MIB;
/** The paths are in memory throughout, and a zip allows 64 KiB for each. */
const MAX_PATHS = 64 * MIB;

const UTF8_FLAG = 0x800;
/** Names are decoded here, so that a bad one costs that file and not the archive. */
const OPTIONS = { autoClose: false, decodeStrings: false };

interface Member {
  name: string;
  entry: yauzl.Entry;
  fault: string | undefined;
}

/** Many programs write UTF-8 names without saying so, so the flag is taken as set. Backslashes become slashes. */
function memberOf(entry: yauzl.Entry): Member {
  const name = yauzl.getFileNameLowLevel(UTF8_FLAG, entry.fileNameRaw, entry.extraFields, false);
  return { name, entry: forReading(entry), fault: faultIn(name, entry) };
}

/** Without the buffers that hold its name, comment and extra fields. */
function forReading(entry: yauzl.Entry): yauzl.Entry {
  const { compressedSize, uncompressedSize, compressionMethod, crc32, relativeOffsetOfLocalHeader } = entry;
  const kept = { compressedSize, uncompressedSize, compressionMethod, crc32, relativeOffsetOfLocalHeader };
  return Object.assign(new yauzl.Entry(), kept, { generalPurposeBitFlag: entry.generalPurposeBitFlag });
}

function leavesFolder(name: string): boolean {
  return /^([a-z]:)?\/|(^|\/)\.\.(\/|$)/i.test(name);
}

function faultIn(name: string, entry: yauzl.Entry): string | undefined {
  if (name.includes("\uFFFD") && !isUtf8(entry.fileNameRaw)) {
    return "Its name is not UTF-8, and the zip does not say what it is. Unpack the zip and import the folder.";
  }
  if (((entry.externalFileAttributes >>> 16) & 0o170000) === 0o120000) {
    return "It is a symbolic link, which is not followed in a zip.";
  }
  if (entry.isEncrypted()) return "It is encrypted.";
  return entry.canDecodeFileData() ? undefined : "It is compressed by a method other than Deflate.";
}

/** yauzl holds an entry to its declared size, but leaves the checksum to its caller. */
async function* contentOf(zip: yauzl.ZipFile, entry: yauzl.Entry): AsyncGenerator<Uint8Array> {
  try {
    let checksum = 0;
    for await (const piece of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(piece, checksum);
      yield piece;
    }
    if (checksum !== entry.crc32) throw new Error("its checksum is wrong");
  } catch (error) {
    throw error instanceof Refusal ? error : new Unreadable(`It is damaged in the zip: ${messageOf(error)}.`);
  }
}

function checkUnpackedSize(zip: yauzl.ZipFile, members: Member[]): void {
  const size = members.reduce((sum, { entry }) => sum + entry.uncompressedSize, 0);
  const most = Math.min(MAX_UNPACKED, Math.max(ALWAYS_UNPACKED, zip.fileSize * MAX_RATIO));
  if (size <= most) return;
  throw new Refusal(
    "TOO_LARGE",
    `This zip unpacks to ${Math.ceil(size / MIB)} MiB, and one of its size may unpack to at most ` +
      `${Math.floor(most / MIB)} MiB. Unpack it and import the folder.`,
  );
}

/** A lone top folder is dropped only if an editor has marked it as the vault: it could as well be a folder of one. */
function rootOf(paths: string[], asked: string | null): string {
  if (asked !== null) {
    const root = `${asked}/`
      .replace(/^\.?\//, "")
      .replace(/\/+$/, "/")
      .normalize("NFC");
    if (root === "") return "";
    const inside = paths.find((path) => path.normalize("NFC").startsWith(root));
    if (inside === undefined)
      throw new Refusal("NOT_FOUND", `The zip has no folder ${JSON.stringify(asked)}.`);
    return foldersAbove(inside)[foldersAbove(root).length - 1] as string;
  }
  const visible = paths.filter((path) => path !== "" && !isHidden(path.replace(/\/.*/s, "")));
  const top = foldersAbove(visible[0] ?? "")[0] ?? "";
  const lone = visible.every((path) => path.startsWith(top));
  const marked = visible.some((path) => /^[^/]+\/\.(obsidian|foam)\//.test(path));
  return lone && marked ? top : "";
}

async function sourceOf(zip: yauzl.ZipFile, members: Member[], asked: string | null): Promise<Source> {
  const inside = members
    .filter(({ name }) => !leavesFolder(name))
    .map((member) => ({ ...member, name: member.name.replace(/^(\.\/)+/, "") }));
  const names = inside.map(({ name }) => name);
  const root = rootOf(names, asked);
  // In this order, what a folder holds comes straight after it.
  const folders = [...new Set(names.map((name) => folderOf(name.slice(0, -1))))];
  const listed = [...new Set([...folders, ...names.filter((name) => name.endsWith("/"))])].sort();
  const filled = new Set([...folders, ...listed.filter((folder, at) => listed[at + 1]?.startsWith(folder))]);
  const hidden = new Set<string>();
  const entries: Entry[] = members
    .filter(({ name }) => leavesFolder(name))
    .map(({ name }) => skipped(name, "Its path leaves the folder."));

  for await (const { name, entry, fault } of paced(inside)) {
    if (!name.startsWith(root) || name === root) continue;
    const path = name.slice(root.length);
    const concealed = [...foldersAbove(path), path].find((part) => isHidden(nameOf(part.replace(/\/$/, ""))));
    if (concealed) hidden.add(concealed);
    else if (!path.endsWith("/")) {
      entries.push(
        fault
          ? skipped(path, fault)
          : { path, size: entry.uncompressedSize, read: () => contentOf(zip, entry) },
      );
    } else if (!filled.has(name)) entries.push(ignored(path, EMPTY));
  }
  for (const path of hidden) entries.push(ignored(path, HIDDEN));
  return { entries, root, close: () => zip.close() };
}

/** Lists a zip, from a file or a reader. It is refused as a whole, before any file is read, if past a limit. */
export async function openZip(from: string | ZipReader, root: string | null): Promise<Source> {
  let zip: yauzl.ZipFile | undefined;
  try {
    const reader = typeof from === "string" ? new FileReader(from) : from;
    zip = await yauzl.fromRandomAccessReaderPromise(reader, reader.size, OPTIONS);
    checkEntryCount(zip.entryCount);
    const members: Member[] = [];
    let pathBytes = 0;
    for await (const entry of zip.eachEntry()) {
      const member = memberOf(entry);
      pathBytes += Buffer.byteLength(member.name);
      checkSize(pathBytes, { what: "The paths in a zip, taken together,", bytes: MAX_PATHS });
      members.push(member);
    }
    checkUnpackedSize(zip, members);
    return await sourceOf(zip, members, root);
  } catch (error) {
    zip?.close();
    if (error instanceof Refusal) throw error;
    throw new Refusal("BAD_INPUT", `This cannot be read as a zip: ${messageOf(error)}`);
  }
}
