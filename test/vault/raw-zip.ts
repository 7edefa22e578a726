import { closeSync, openSync, writeFileSync } from "node:fs";
import { crc32, deflateRawSync } from "node:zlib";

// yazl compresses each file anew, and cannot aim at a size. Zips at the limits need both done otherwise.

/** Content as a zip holds it. One can serve for many files. */
export interface Packed {
  size: number;
  checksum: number;
  deflated: boolean;
  bytes: Buffer;
}

export type ZipEntry = [path: string, content: Packed];

export function stored(bytes: Buffer): Packed {
  return { size: bytes.length, checksum: crc32(bytes), deflated: false, bytes };
}

export function zeros(size: number): Packed {
  const bytes = Buffer.alloc(size);
  return { ...stored(bytes), deflated: true, bytes: deflateRawSync(bytes) };
}

/** Little-endian numbers, each after its width in bytes. */
function fields(...numbers: [width: number, value: number][]): Buffer {
  const bytes = Buffer.alloc(numbers.reduce((sum, [width]) => sum + width, 0));
  let at = 0;
  for (const [width, value] of numbers) {
    bytes.writeUIntLE(value, at, Math.min(width, 6));
    at += width;
  }
  return bytes;
}

const signature = (kind: string): Buffer => Buffer.from(`PK${kind}`);

/** Writes a Zip64 archive of under 4 GiB. With `size`, a gap before its directory makes it exactly that long. */
export function writeZip(file: string, entries: Iterable<ZipEntry>, size?: number): string {
  const descriptor = openSync(file, "w");
  const directory: Buffer[] = [];
  let at = 0;
  const write = (bytes: Buffer): void => {
    writeFileSync(descriptor, bytes);
    at += bytes.length;
  };
  for (const [path, { size, checksum, deflated, bytes }] of entries) {
    const name = Buffer.from(path);
    const header = Buffer.concat([
      fields([2, 20], [2, 0x800], [2, deflated ? 8 : 0], [4, 0], [4, checksum]),
      fields([4, bytes.length], [4, size], [2, name.length], [2, 0]),
    ]);
    directory.push(
      Buffer.concat([signature("\x01\x02"), fields([2, 20]), header, fields([10, 0], [4, at]), name]),
    );
    write(Buffer.concat([signature("\x03\x04"), header, name]));
    write(bytes);
  }
  const listing = Buffer.concat(directory);
  const ending = (start: number): Buffer =>
    Buffer.concat([
      signature("\x06\x06"),
      fields([8, 44], [2, 45], [2, 45], [8, 0], [8, directory.length], [8, directory.length]),
      fields([8, listing.length], [8, start]),
      signature("\x06\x07"),
      fields([4, 0], [8, start + listing.length], [4, 1]),
      signature("\x05\x06"),
      fields([4, 0], [4, 0xffff_ffff], [4, 0xffff_ffff], [4, 0xffff_ffff], [2, 0]),
    ]);
  if (size !== undefined) write(Buffer.alloc(size - at - listing.length - ending(0).length));
  write(Buffer.concat([listing, ending(at)]));
  closeSync(descriptor);
  return file;
}
