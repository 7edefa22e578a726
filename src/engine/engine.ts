import { codeOf, Refusal } from "./errors.ts";
import type { EngineSetup, InputOf, OutputOf, ReadTasks, WorkTasks } from "./program.ts";
import { Catalog, type ListedTenant, slotOf, type Tenant } from "./tenants/catalog.ts";
import { tenantFile } from "./tenants/folder.ts";
import { type Follower, isNotice } from "./tenants/follower.ts";
import { Lifecycle } from "./tenants/lifecycle.ts";
import { reconcile } from "./tenants/reconcile.ts";
import { FileThreads } from "./threads/file-threads.ts";
import { type Call, CLOSE_ALL, HOLD, OPEN, OUTDATED, READMIT, WITHDRAW } from "./threads/messages.ts";
import { pickReader, readerThreads } from "./threads/readers.ts";
import { Thread } from "./threads/thread.ts";
import type { Trace } from "./trace.ts";

const RESTART_MS = 500;

export interface ChangeListener {
  /** Called after a commit, and before its replies. */
  changed(tenantId: string, topics: string[]): void;
  /** A writer thread died, and topics may have been lost with it, or a tenant was renamed or replaced. */
  anythingMayHaveChanged(): void;
}

/** The main thread's way to every tenant. It runs no SQL on their files: each task crosses to a worker. */
export class Engine<Reads extends ReadTasks, Works extends WorkTasks> {
  /** Whether the data folder had no tenant file when the engine started. */
  readonly startedEmpty: boolean;
  readonly catalog: Catalog;
  readonly lifecycle: Lifecycle;
  readonly files: FileThreads;
  follower: Follower | undefined;
  /** Hears that a tenant has come, gone or changed its standing. */
  onCatalogChange: (() => void) | undefined;
  private readonly byName = new Map<string, ListedTenant>();
  private readonly byDomain = new Map<string, ListedTenant>();
  private readonly readers: [Thread, ...Thread[]];
  private readonly writers: Thread[];
  private readonly listeners: ChangeListener[] = [];
  private stopped = false;

  /** The caller holds the folder's lock. */
  constructor(readonly setup: EngineSetup) {
    this.catalog = Catalog.recover(setup.folder);
    this.startedEmpty = reconcile(setup.folder, this.catalog) === 0;
    this.readers = readerThreads(setup);
    this.writers = Array.from({ length: setup.writerThreads }, (_, index) => this.writerThread(index));
    this.files = new FileThreads(setup);
    this.lifecycle = new Lifecycle({
      folder: setup.folder,
      catalog: this.catalog,
      files: this.files,
      ask: (task, id, input) => this.ask(task, id, input),
      withdraw: (id, remove) => this.withdraw(id, remove),
      changed: (pages) => {
        this.byName.clear();
        this.byDomain.clear();
        this.onCatalogChange?.();
        if (pages) for (const listener of this.listeners) listener.anythingMayHaveChanged();
      },
    });
    if (setup.background) for (const thread of [this.readers[0], ...this.writers]) thread.start();
  }

  get threads(): Thread[] {
    return [...this.readers, ...this.writers];
  }

  find(name: string): ListedTenant | undefined {
    const tenant = this.byName.get(name) ?? this.catalog.find(name);
    if (tenant) this.byName.set(name, tenant);
    return tenant;
  }

  atDomain(domain: string): ListedTenant | undefined {
    const tenant = this.byDomain.get(domain) ?? this.catalog.atDomain(domain);
    if (tenant) this.byDomain.set(domain, tenant);
    return tenant;
  }

  /** All but the deleted ones. */
  list(): (ListedTenant & { file: string })[] {
    return this.catalog
      .list()
      .map((tenant) => ({ ...tenant, file: tenantFile(this.setup.folder, tenant.id) }));
  }

  create(name: string): Promise<ListedTenant> {
    return this.lifecycle.create(name);
  }

  async read<Task extends keyof Reads & string>(
    tenant: Tenant,
    task: Task,
    input: InputOf<Reads[Task]>,
    trace?: Trace,
  ): Promise<OutputOf<Reads[Task]>> {
    const call = this.call(task, tenant.id, input);
    try {
      return (await pickReader(this.readers).call(call, trace)) as OutputOf<Reads[Task]>;
    } catch (error) {
      if (codeOf(error) !== OUTDATED) throw error;
      await this.writerOf(tenant.id).call(this.call(OPEN, tenant.id), trace);
      return this.read(tenant, task, input, trace);
    }
  }

  async work<Task extends keyof Works & string>(
    { id }: Tenant,
    task: Task,
    input: InputOf<Works[Task]>,
    trace?: Trace,
  ): Promise<OutputOf<Works[Task]>> {
    return (await this.writerOf(id).call(this.call(task, id, input), trace)) as OutputOf<Works[Task]>;
  }

  /** Keeps the tenant's writes waiting, unrefused, until `look` is done. */
  async holding<T>(id: string, look: () => Promise<T>): Promise<T> {
    try {
      await this.ask(HOLD, id, true);
      return await look();
    } finally {
      // A call would start a thread that has ended, and its holds ended with it.
      const writer = this.writerOf(id);
      if (writer.running)
        await writer.call({
          task: HOLD,
          tenant: id,
          input: false,
          deadline: Number.POSITIVE_INFINITY,
        });
    }
  }

  listen(listener: ChangeListener): void {
    this.listeners.push(listener);
  }

  /** Finishes the work under way. Readers close first, so that each writer can remove its WAL. */
  async stop(): Promise<void> {
    this.stopped = true;
    const call = { task: CLOSE_ALL, tenant: "", input: undefined, deadline: Number.POSITIVE_INFINITY };
    const close = (thread: Thread): Promise<unknown> =>
      thread.running || !thread.idle ? thread.call(call).finally(() => thread.stop()) : thread.stop();
    await Promise.allSettled([this.files.stop(), ...this.readers.map(close)]);
    await Promise.allSettled(this.writers.map(close));
    await this.follower?.finish();
    this.catalog.close();
  }

  private async ask(task: string, id: string, input?: unknown): Promise<unknown> {
    return this.writerOf(id).call(this.call(task, id, input));
  }

  private async withdraw(id: string, remove: () => void): Promise<void> {
    const closeReaders = (): Promise<unknown> =>
      Promise.all(this.readers.map((reader) => reader.running && reader.call(this.call(WITHDRAW, id))));
    try {
      await this.ask(WITHDRAW, id);
      await this.follower?.release(id);
      await closeReaders();
      remove();
      // A read may have come in between.
      await closeReaders();
    } finally {
      if (this.catalog.byId(id)) await this.ask(READMIT, id);
    }
  }

  private call(task: string, tenant: string, input?: unknown): Call {
    if (this.stopped) throw new Refusal("UNAVAILABLE", "The server is stopping. Nothing was changed.");
    return { task, tenant, input, deadline: Date.now() + this.setup.policy.deadlineMs };
  }

  writerOf(id: string): Thread {
    return this.writers[slotOf(id) % this.writers.length] as Thread;
  }

  private writerThread(index: number): Thread {
    const thread = new Thread(
      { ...this.setup, role: "writer", index },
      {
        topics: (tenant, topics) => {
          if (isNotice(topics[0])) this.follower?.notice(tenant, topics[0]);
          else for (const listener of this.listeners) listener.changed(tenant, topics);
        },
        died: () => {
          for (const listener of this.listeners) listener.anythingMayHaveChanged();
          // Its tenants' jobs must go on even if no request comes.
          setTimeout(() => this.stopped || thread.start(), RESTART_MS).unref();
        },
        lost: () =>
          new Refusal(
            "INTERRUPTED",
            "A worker stopped, so this change may or may not have been made. Repeating it with the same " +
              "Idempotency-Key is safe.",
          ),
      },
    );
    return thread;
  }
}
