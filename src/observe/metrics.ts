import { performance } from "node:perf_hooks";
import { collectDefaultMetrics, type Metric, Registry } from "prom-client";
import { largestLag } from "../backup/status.ts";
import { LONGEST_TIMER_MS } from "../engine/policy.ts";
import { REMEDIES } from "./conditions.ts";
import type { Costs } from "./costs.ts";
import type { Status } from "./health.ts";
import { bucketOf } from "./latency.ts";
import type { ThreadLoad } from "./load.ts";
import type { Totals } from "./observer.ts";

/** From 0.25 ms to about 16 s. They are powers of two, as bounds of our own buckets are. */
const BOUNDS_MS = Array.from({ length: 17 }, (_, place) => 2 ** (place - 2));

interface Sample {
  value: number;
  /** Only from fixed lists: never a tenant, a path or a name that a caller chose. */
  labels?: Record<string, string | number>;
  metricName?: string;
}

interface Family {
  name: string;
  type: "counter" | "gauge" | "histogram";
  help: string;
  values: Sample[];
}

function family(type: Family["type"], name: string, help: string, values: Sample[] | number): Family {
  return { name: `carrel_${name}`, type, help, values: Array.isArray(values) ? values : [{ value: values }] };
}

function durations(operation: string, { buckets, requests, ms }: Costs): Sample[] {
  const sample = (part: string, value: number, labels = {}): Sample => ({
    metricName: `carrel_request_duration_seconds_${part}`,
    labels: { operation, ...labels },
    value,
  });
  const upTo = (bound: number): number =>
    buckets.slice(0, bucketOf(bound) + 1).reduce((sum, count) => sum + count);
  return [
    ...BOUNDS_MS.map((bound) => sample("bucket", upTo(bound), { le: bound / 1000 })),
    sample("bucket", requests, { le: "+Inf" }),
    sample("sum", ms / 1000),
    sample("count", requests),
  ];
}

function ofRequests(totals: Map<string, Totals>): Family[] {
  const kinds = [...totals];
  const each = (value: (costs: Costs) => number): Sample[] =>
    kinds.map(([operation, { costs }]) => ({ labels: { operation }, value: value(costs) }));
  const answered = kinds.flatMap(([operation, { byStatus }]) =>
    [...byStatus].map(([status, value]) => ({ labels: { operation, status }, value })),
  );
  const timed = kinds.flatMap(([operation, { costs }]) => durations(operation, costs));
  return [
    family("counter", "requests_total", "Requests answered.", answered),
    family("histogram", "request_duration_seconds", "From a request's arrival to its answer.", timed),
    family(
      "counter",
      "request_queued_seconds_total",
      "Time spent waiting.",
      each(({ queuedMs }) => queuedMs / 1000),
    ),
    family(
      "counter",
      "request_statements_total",
      "SQL statements run.",
      each(({ statements }) => statements),
    ),
  ];
}

function ofThreads(threads: ThreadLoad[]): Family[] {
  const each = (value: (load: ThreadLoad) => number, more = {}): Sample[] =>
    threads.map((load) => ({ labels: { role: load.role, thread: load.index, ...more }, value: value(load) }));
  const replaced = (["died", "stuck"] as const).flatMap((cause) =>
    each((load) => load.replaced[cause], { cause }),
  );
  const busy = performance.eventLoopUtilization().active / 1000;
  return [
    family("counter", "http_busy_seconds_total", "Time that the HTTP thread was not waiting for work.", busy),
    family(
      "gauge",
      "queue_depth",
      "Calls that a thread has yet to answer.",
      each(({ depth }) => depth),
    ),
    family(
      "gauge",
      "queue_wait_seconds",
      "The age of the oldest of them.",
      each(({ waitMs }) => waitMs / 1000),
    ),
    family("counter", "workers_replaced_total", "Worker threads that were replaced.", replaced),
  ];
}

function ofReplication(replication: Status["replication"]): Family[] {
  if (!replication) return [];
  const { running, restarts, waiting, drill } = replication;
  return [
    family("gauge", "replication_up", "Whether Litestream is running.", Number(running)),
    family("counter", "replication_restarts_total", "Times that Litestream was started again.", restarts),
    family("gauge", "replication_lag_seconds", "The largest lag of any tenant.", largestLag(replication)),
    family("gauge", "replication_waiting_tenants", "Closed tenants with changes to send.", waiting),
    family(
      "gauge",
      "restore_drill_failed",
      "Whether the last restore drill failed.",
      Number(Boolean(drill?.error)),
    ),
  ];
}

function ofStatus({ conditions, disk, tenants, largestWalBytes }: Status): Family[] {
  const holding = Object.keys(REMEDIES).map((condition) => ({
    labels: { condition },
    value: conditions.filter(({ name }) => name === condition).length,
  }));
  return [
    family("gauge", "condition", "The tenants or threads that are in each condition.", holding),
    family("gauge", "tenants", "Tenants in the data folder.", tenants.total),
    family("gauge", "disk_free_bytes", "Free space on the data folder's disk.", disk.freeBytes),
    family("gauge", "disk_size_bytes", "The size of that disk.", disk.totalBytes),
    family("gauge", "largest_wal_bytes", "The largest WAL of a tenant in use.", largestWalBytes),
  ];
}

const ofProcess = new Registry();
// Sampling the event loop's lag would wake an idle server 100 times a second. Its busy time needs no timer.
collectDefaultMetrics({ register: ofProcess, eventLoopMonitoringPrecision: LONGEST_TIMER_MS });
for (const { name } of ofProcess.getMetricsAsArray())
  if (name.startsWith("nodejs_eventloop_lag_")) ofProcess.removeSingleMetric(name);
// Gauges whose names say that they are counters, which promtool refuses.
for (const kind of ["handles", "requests", "resources"])
  ofProcess.removeSingleMetric(`nodejs_active_${kind}_total`);

/** Requests only add to plain numbers. Labels and text are made here, once for each scrape. */
export async function metricsResponse(status: Status, totals: Map<string, Totals>): Promise<Response> {
  const registry = Registry.merge([ofProcess]);
  for (const each of [
    ...ofStatus(status),
    ...ofRequests(totals),
    ...ofThreads(status.threads),
    ...ofReplication(status.replication),
  ])
    registry.registerMetric({ ...each, get: async () => each } as unknown as Metric);
  return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
}
