import { InvalidArgumentError } from "commander";
import { dayOrMomentOf, spanOf } from "../../../moments.ts";
import type { Period } from "../../../observe/stats.ts";

export interface NamedPeriod extends Period {
  /** As it was written. */
  name: string;
}

/** An age, or a date in UTC, or a time with its zone. NaN for anything else. */
function moment(text: string): number {
  return Date.now() - spanOf(text) || dayOrMomentOf(text);
}

/** `FROM` or `FROM..TO`. */
export function period(name: string): NamedPeriod {
  const [from = Number.NaN, to = Number.MAX_SAFE_INTEGER, ...rest] = name.split("..").map(moment);
  if (Number.isNaN(from + to) || rest.length > 0) {
    throw new InvalidArgumentError(
      "It must be FROM or FROM..TO, each an age such as 30m, 2h or 7d, or a time such as 2030-01-31T09:00Z.",
    );
  }
  if (from >= to) throw new InvalidArgumentError("The earlier time goes first, as in 2h..1h.");
  return { name, from, to };
}
