import { median } from "../harness/samples.ts";

/** What the calls to one wiki took. */
export class Timings {
  /** The fields, routes, tools and commands that have been timed. */
  readonly members = new Set<string>();
  private readonly samples = new Map<string, number[]>();

  add(member: string, detail: string, ms: number): void {
    const row = `\`${member}\`${detail && `: ${detail}`}`;
    this.members.add(member);
    this.samples.set(row, [...(this.samples.get(row) ?? []), ms]);
  }

  /** The typical time of each row since the last call. The first half of its runs only warm the code up. */
  take(): Map<string, number> {
    const rows = [...this.samples].map(([row, ms]) => [row, median(ms.slice(ms.length >> 1))] as const);
    this.samples.clear();
    return new Map(rows);
  }
}
