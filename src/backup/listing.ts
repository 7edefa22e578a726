import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { Refusal } from "../engine/errors.ts";
import { log } from "../engine/log.ts";
import type { Catalog } from "../engine/tenants/catalog.ts";
import { pendingErasures } from "../engine/tenants/removal.ts";
import type { Lease } from "./replica/lease.ts";
import {
  EMPTY,
  fileIds,
  type Manifest,
  nextManifest,
  readManifest,
  writeManifest,
} from "./replica/manifest.ts";
import type { Relation, Serial } from "./replica/serial.ts";
import { folderOf, type Store } from "./replica/store.ts";

const SWEEP_EVERY_MS = 3_600_000;
/** A copy of the data folder that lacks more than this much of the saves is known to be out of date. */
const MARK_AFTER_MS = 2000;
/** A quiet server finds out this soon that its replica has been emptied. */
const MARK_EVERY_MS = 60_000;

/** Keeps the replica's list of tenants in step with the catalogue. */
export class Listing {
  /** Called when every tenant has to be sent again. */
  startedOver = (): void => {};
  private readonly copied = new Map<string, number>();
  private readonly inTurn = pLimit(1);
  private readonly sweeps = pLimit(1);
  private sweptAt = 0;
  private markDue = 0;
  private listed = new Set<string>();
  private queued: Promise<void> | undefined;

  constructor(
    private manifest: Manifest,
    private readonly replica: { store: Store; lease: Lease; serial: Serial; keepMs: number },
    private readonly folder: string,
    private readonly catalog: Catalog,
  ) {
    this.hold(manifest);
  }

  /** True after a failure too. */
  get needsSweep(): boolean {
    return this.manifest.discard.length > 0 || Date.now() - this.sweptAt > SWEEP_EVERY_MS;
  }

  /** Whether the replica has had this file whole, and all that Litestream has sent of it since. */
  isCopied(id: string): boolean {
    return (this.listed.has(id) || this.copied.has(id)) && this.catalog.snapshotAt(id) > 0;
  }

  markCopied(id: string): void {
    this.catalog.markSnapshot(id, Date.now());
    if (!this.isCopied(id)) this.copied.set(id, Date.now());
  }

  /** The replica has taken a change. */
  sent(): void {
    this.markDue = Math.min(this.markDue, performance.now() + MARK_AFTER_MS);
  }

  markIfDue(): void {
    if (performance.now() < this.markDue || this.inTurn.activeCount > 0) return;
    this.inTurn(() => this.mark()).catch((error: unknown) =>
      log("warn", "the replica was not marked", { error }),
    );
  }

  /** Resolves once a restore would find this copied file. */
  async published(id: string): Promise<void> {
    if (!this.listed.has(id)) await this.publish();
  }

  /** Calls that come while the list is being written share the next write. */
  publish(): Promise<void> {
    this.queued ??= this.inTurn(async () => {
      this.queued = undefined;
      await this.mark();
      const erasures = pendingErasures(this.folder);
      const next = nextManifest(this.manifest, {
        tenants: [...this.catalog.list(), ...this.catalog.deleted()],
        copied: this.copied,
        erased: erasures.flatMap(({ ids }) => ids),
        keepFrom: Date.now() - this.replica.keepMs,
      });
      if (!isDeepStrictEqual(next, this.manifest)) await this.write(next);
      for (const erasure of erasures) erasure.done();
    });
    return this.queued;
  }

  /** Removes the files of erased tenants, and replaced files whose history has run out. */
  sweep(): Promise<void> {
    return this.sweeps(async () => {
      this.sweptAt = Date.now();
      await this.publish();
      const gone = new Set(this.manifest.discard);
      for (const id of gone) await this.replica.store.removeAll(folderOf(id));
      await this.rewrite(gone);
    });
  }

  /** Writes the list even if it has not changed, in case the replica has lost it. */
  rewrite(removed = new Set<string>()): Promise<void> {
    return this.inTurn(async () => {
      await this.mark();
      await this.write({ ...this.manifest, discard: this.manifest.discard.filter((id) => !removed.has(id)) });
    });
  }

  /** Comes before anything is sent. */
  async begin(relation: Relation): Promise<void> {
    if (relation !== "same") return this.inTurn(() => this.startOver(relation, this.manifest));
    this.catalog.markUncopied(this.catalog.ids().filter((id) => !this.isCopied(id)));
  }

  /** Has every tenant copied whole, to a replica that is not as this folder left it. */
  private async startOver(relation: Relation, found: Manifest): Promise<void> {
    if (relation === "older")
      log("error", "the replica has lost what was sent to it; every tenant is sent again");
    this.catalog.markUncopied(this.catalog.ids());
    this.copied.clear();
    this.hold(found);
    this.startedOver();
    await this.write(found);
    await this.replica.serial.leap();
  }

  /** Makes sure that the replica is as this server left it, and marks every earlier copy of the folder as old. */
  private async mark(): Promise<void> {
    const { store, lease, serial } = this.replica;
    this.markDue = performance.now() + MARK_EVERY_MS;
    try {
      await lease.renew();
      const relation = await serial.compare();
      if (relation === "newer")
        lease.giveUp(new Refusal("CONFLICT", `Another server has written to the replica ${store.address}.`));
      if (relation === "same") return await serial.raise();
      await this.startOver(relation, (await readManifest(store)) ?? EMPTY);
      throw new Refusal("UNAVAILABLE", "The replica has lost what was sent to it. It is being sent again.");
    } catch (error) {
      this.sweptAt = 0;
      this.sent();
      throw error;
    }
  }

  private async write(next: Manifest): Promise<void> {
    await writeManifest(this.replica.store, next).catch((error: unknown) => {
      this.sweptAt = 0;
      throw error;
    });
    this.hold(next);
  }

  private hold(manifest: Manifest): void {
    this.manifest = manifest;
    this.listed = new Set(fileIds(manifest.tenants));
    for (const id of [...this.listed, ...manifest.discard]) this.copied.delete(id);
  }
}
