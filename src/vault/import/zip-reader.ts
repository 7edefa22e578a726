import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { Readable } from "node:stream";
import yauzl from "yauzl";
import { readSpan } from "../../attachments/blobs.ts";
import { CHUNK_BYTES } from "../../attachments/transfer.ts";
import type { Outside } from "../../engine/capabilities.ts";

/** Gives yauzl a zip's bytes. Its own file reader ends the process when a damaged zip points far past its end. */
export abstract class ZipReader extends yauzl.RandomAccessReader {
  abstract readonly size: number;

  /** The first bytes from `start` up to `end`. */
  protected abstract bytesAt(start: number, end: number): Uint8Array;

  private *pieces(start: number, end: number): Generator<Uint8Array> {
    for (let at = start; at < end; ) {
      const bytes = at < this.size ? this.bytesAt(at, end) : undefined;
      if (!bytes?.length) throw new Error("it ends too soon");
      at += bytes.length;
      yield bytes;
    }
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(this.pieces(start, end), { objectMode: false });
  }

  /** Answers in a later turn of the event loop, so that listing a large zip does not keep the writer thread. */
  override read(
    into: Buffer,
    offset: number,
    length: number,
    start: number,
    done: (error: Error | null) => void,
  ): void {
    try {
      let filled = 0;
      for (const bytes of this.pieces(start, start + length)) {
        into.set(bytes, offset + filled);
        filled += bytes.length;
      }
      setImmediate(done, null);
    } catch (error) {
      setImmediate(done, error as Error);
    }
  }
}

/** A zip where it lies in the tenant's file. The last chunk is kept, since most reads are tiny. */
export class BlobReader extends ZipReader {
  private held: { start: number; bytes: Uint8Array } | undefined;

  constructor(
    private readonly tenant: Outside,
    private readonly blob: number,
    readonly size: number,
  ) {
    super();
  }

  protected bytesAt(at: number, end: number): Uint8Array {
    const start = at - (at % CHUNK_BYTES);
    if (this.held?.start !== start) {
      const span = { blob: this.blob, start, end: start + CHUNK_BYTES };
      this.held = { start, bytes: this.tenant.read((db) => readSpan(db, span)) };
    }
    return this.held.bytes.subarray(at - start, end - start);
  }
}

export class FileReader extends ZipReader {
  readonly size: number;
  private readonly descriptor: number;

  constructor(path: string) {
    super();
    this.descriptor = openSync(path, "r");
    this.size = fstatSync(this.descriptor).size;
  }

  protected bytesAt(start: number, end: number): Uint8Array {
    const bytes = Buffer.allocUnsafe(Math.min(end - start, CHUNK_BYTES));
    return bytes.subarray(0, readSync(this.descriptor, bytes, 0, bytes.length, start));
  }

  override close(done: (error: Error | null) => void): void {
    closeSync(this.descriptor);
    done(null);
  }
}
