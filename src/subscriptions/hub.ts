import type { ServerResponse } from "node:http";
import { topic } from "../changes/topics.ts";
import type { ChangeListener } from "../engine/engine.ts";
import { intermittent } from "../engine/intermittent.ts";
import type { Tenant } from "../engine/tenants/catalog.ts";
import type { CarrelEngine } from "../tasks/engine.ts";
import { Audience, type Subscriber } from "./audience.ts";
import type { Opening } from "./first.ts";
import { takeSeat } from "./seats.ts";
import { bodyOf, EventStream } from "./stream.ts";

const TEND_MS = 1000;
const WAKING = new Set([topic.changes, topic.access, topic.credentials]);

/** The server's subscribers, by tenant. It runs SQL for them only after a commit, or when a credential expires. */
export class Hub implements ChangeListener {
  private readonly tenants = new Map<string, { tenant: Tenant; audience: Audience }>();
  private readonly keepTending = intermittent(TEND_MS, () => this.tend());

  constructor(
    private readonly engine: CarrelEngine,
    stopping: AbortSignal,
  ) {
    engine.listen(this);
    stopping.addEventListener("abort", () => {
      for (const { audience } of this.tenants.values()) audience.dismiss();
    });
  }

  /** Starts the response, unless it refuses for want of a seat. */
  join(tenant: Tenant, outgoing: ServerResponse, { caller, pieces, next }: Opening): void {
    if (!next) {
      new EventStream(outgoing).complete(bodyOf(pieces));
      return;
    }
    const freeSeat = takeSeat(tenant.id, caller);
    const audience =
      this.tenants.get(tenant.id)?.audience ??
      new Audience((asks) => this.engine.read(tenant, "eventRound", asks));
    this.tenants.set(tenant.id, { tenant, audience });
    this.keepTending();

    const stream = new EventStream(outgoing);
    // Behind, since a commit may have come between its first read and now.
    const subscriber: Subscriber = {
      stream,
      ask: next.ask,
      lapsesAt: next.lapsesAt,
      busy: true,
      behind: true,
    };
    audience.subscribers.add(subscriber);
    outgoing.on("close", () => {
      freeSeat();
      audience.leave(subscriber);
      if (this.tenants.get(tenant.id)?.audience.subscribers.size === 0) this.tenants.delete(tenant.id);
    });
    stream.send(bodyOf(pieces), next.cursor, () => audience.ready(subscriber));
  }

  changed(tenantId: string, topics: string[]): void {
    const audience = this.tenants.get(tenantId)?.audience;
    if (audience && topics.some((name) => WAKING.has(name))) audience.wakeAll();
  }

  anythingMayHaveChanged(): void {
    for (const { audience } of this.tenants.values()) audience.wakeAll();
  }

  /** False once there is nobody to tend. */
  private tend(): boolean {
    const now = Date.now();
    for (const { tenant, audience } of this.tenants.values()) {
      const listed = this.engine.find(tenant.name);
      if (listed?.id !== tenant.id || listed.state === "suspended") audience.dismiss();
      for (const subscriber of audience.subscribers) {
        subscriber.stream.tend(now);
        if (subscriber.lapsesAt <= now) audience.wake(subscriber);
      }
    }
    return this.tenants.size > 0;
  }
}
