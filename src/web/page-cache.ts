import { LRUCache } from "lru-cache";
import type { ChangeListener } from "../engine/engine.ts";

export interface Cacheable {
  body: Uint8Array;
  /** The topics that make it stale. Undefined if it must not be kept. */
  topics: string[] | undefined;
}

/** A page, and the last moment on the cache's clock at which it is known to have been right. */
interface Dated<Page> {
  page: Page;
  rightAt: number;
}

/** A page that has not been asked for while this many other topics changed is rendered again. */
const REMEMBERED_TOPICS = 20_000;
/** What a page's objects take beside its body, its key and its topics. */
const ENTRY_BYTES = 900;

/**
 * Finished pages of all tenants, bounded in bytes. A commit only notes when its topics changed. A page is checked
 * against those notes when it is next asked for, so there is no index from topics to pages to keep.
 */
export class PageCache<Page extends Cacheable> implements ChangeListener {
  private readonly entries: LRUCache<string, Dated<Page>>;
  private readonly rendering = new Map<string, Dated<Promise<Page>>>();
  /** It counts commits. */
  private clock = 0;
  private readonly tenantChangedAt = new Map<string, number>();
  private readonly topicChangedAt = new LRUCache<string, number>({
    max: REMEMBERED_TOPICS,
    noDisposeOnSet: true,
    dispose: (at) => {
      this.forgottenUpTo = at;
    },
  });
  private forgottenUpTo = 0;
  private everythingChangedAt = 0;

  constructor(maxSize: number) {
    this.entries = new LRUCache({
      maxSize,
      maxEntrySize: maxSize / 8,
      sizeCalculation: ({ page: { body, topics = [] } }, key) =>
        body.byteLength + key.length + 50 * topics.length + ENTRY_BYTES,
    });
  }

  get(tenantId: string, name: string, render: () => Promise<Page>): Page | Promise<Page> {
    const key = `${tenantId} ${name}`;
    const cached = this.entries.get(key);
    if (cached && this.confirm(tenantId, cached)) return cached.page;
    if (cached) this.entries.delete(key);

    // A render that began before a change may not show it, so a later request does not share it.
    const underWay = this.rendering.get(key);
    if (underWay && underWay.rightAt >= this.changedAt(tenantId)) return underWay.page;

    const started = { rightAt: this.clock, page: render() };
    this.rendering.set(key, started);
    return started.page
      .then((page) => {
        const entry = { page, rightAt: started.rightAt };
        if (page.topics && this.confirm(tenantId, entry)) this.entries.set(key, entry);
        return page;
      })
      .finally(() => this.rendering.get(key) === started && this.rendering.delete(key));
  }

  changed(tenantId: string, topics: string[]): void {
    this.tenantChangedAt.set(tenantId, ++this.clock);
    for (const topic of topics) this.topicChangedAt.set(`${tenantId} ${topic}`, this.clock);
  }

  anythingMayHaveChanged(): void {
    this.everythingChangedAt = ++this.clock;
    this.entries.clear();
  }

  private changedAt(tenantId: string): number {
    return Math.max(this.tenantChangedAt.get(tenantId) ?? 0, this.everythingChangedAt);
  }

  /** Whether the page is still right. If so, it need not be checked again until its tenant's next commit. */
  private confirm(tenantId: string, entry: Dated<Page>): boolean {
    const { page, rightAt } = entry;
    if (rightAt >= this.changedAt(tenantId)) return true;
    if (rightAt < this.forgottenUpTo || rightAt < this.everythingChangedAt) return false;
    if (page.topics?.some((topic) => (this.topicChangedAt.peek(`${tenantId} ${topic}`) ?? 0) > rightAt))
      return false;
    entry.rightAt = this.clock;
    return true;
  }
}
