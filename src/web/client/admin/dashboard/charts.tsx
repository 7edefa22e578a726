import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../parts/format.ts";

export interface Point {
  /** YYYY-MM-DD, in UTC. */
  date: string;
  count: number;
}

function shortDate(date: string): string {
  return new Date(date).toLocaleDateString(undefined, { day: "numeric", month: "short", timeZone: "UTC" });
}

/** The least round number that is at least `most`, and whose half is whole. */
function ceilingFor(most: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  return [1, 2, 4, 6, 8, 10].map((step) => step * power).find((top) => top >= Math.max(most, 2)) as number;
}

/** A bar for each day. The caption gives the total, or the day under the pointer. */
export function DailyChart({ noun, points }: { noun: string; points: Point[] }): VNode {
  const [pointed, setPointed] = useState<Point>();
  const total = points.reduce((sum, { count }) => sum + count, 0);
  const top = ceilingFor(Math.max(...points.map(({ count }) => count)));
  return (
    <figure class="card chart">
      <figcaption>
        <strong>{counted(pointed?.count ?? total, noun)}</strong>{" "}
        <span class="muted">{pointed ? `on ${shortDate(pointed.date)}` : `in ${points.length} days`}</span>
      </figcaption>
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((mark) => (
          <span key={mark}>{mark.toLocaleString(undefined, { notation: "compact" })}</span>
        ))}
      </div>
      <div class="bars" onPointerLeave={() => setPointed(undefined)}>
        {points.map((point) => (
          <div
            key={point.date}
            role="img"
            aria-label={`${shortDate(point.date)}: ${counted(point.count, noun)}`}
            onPointerEnter={() => setPointed(point)}
          >
            {point.count > 0 && <span style={{ height: `${(100 * point.count) / top}%` }} />}
          </div>
        ))}
      </div>
      <div class="dates" aria-hidden="true">
        <span>{points[0] && shortDate(points[0].date)}</span>
        <span>Today</span>
      </div>
    </figure>
  );
}

interface RankingProps {
  title: string;
  empty: string;
  /** The largest first. */
  rows: { label: ComponentChildren; url: string; count: number }[];
}

export function Ranking({ title, empty, rows }: RankingProps): VNode {
  const most = rows[0]?.count ?? 1;
  return (
    <section class="card ranking" aria-label={title}>
      <h2>{title}</h2>
      {rows.length === 0 && <p class="muted">{empty}</p>}
      <ol>
        {rows.map(({ label, url, count }) => (
          <li key={url} style={{ "--share": `${(100 * count) / most}%` }}>
            <a href={url} dir="auto">
              {label}
            </a>
            <span>{count.toLocaleString()}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}
