import fc from "fast-check";
import { expect, test } from "vitest";
import { storeAt } from "../../src/backup/replica/address.ts";
import { period } from "../../src/cli/commands/observe/period.ts";
import { byteRange } from "../../src/http/byte-range.ts";
import { addressOf } from "../../src/http/proxies.ts";
import { dayOrMomentOf, momentOf } from "../../src/moments.ts";
import { spanOf } from "../../src/properties/values.ts";
import { formatDate } from "../../src/web/client/editor/template-text.ts";
import { chooseEncoding } from "../../src/web/encoding.ts";

const check = (property) => fc.assert(property, { seed: 14, numRuns: 1000 });
const textOf = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 8 });
const date = fc.date({ min: new Date("1000-01-02"), max: new Date("9999-12-30"), noInvalidDate: true });
const two = (number: number) => String(number).padStart(2, "0");

/** A moment, and how it is written in some time zone. */
const zoned = fc.tuple(date, fc.integer({ min: -720, max: 840 })).map(([at, minutes]) => {
  const zone = `${minutes < 0 ? "-" : "+"}${two(Math.floor(Math.abs(minutes) / 60))}:${two(Math.abs(minutes) % 60)}`;
  return { ms: +at, text: new Date(+at + minutes * 60_000).toISOString().replace("Z", zone) };
});

test("a Range header selects the bytes that it names", () => {
  const bound = fc.option(fc.oneof(fc.nat(12), fc.constant(1e20)), { nil: "" });
  check(
    fc.property(bound, bound, fc.integer({ min: 1, max: 10 }), (first, last, size) => {
      const range = byteRange(`bytes=${first}-${last}`, size);
      if (first === "" ? last === "" : last !== "" && last < first) return void expect(range).toBeUndefined();
      const named = [...Array(size).keys()].filter((at) =>
        first === "" ? size - at <= last : at >= first && (last === "" || at <= last),
      );
      expect(range).toEqual(named.length > 0 ? { start: named[0], end: named.at(-1) + 1 } : "unsatisfiable");
    }),
  );
});

test("Accept-Encoding never gets an encoding that it leaves out or forbids", () => {
  const offer = fc.tuple(
    fc.constantFrom("br", "gzip", "deflate", "zstd"),
    fc.constantFrom("", ";q=0", " ; Q=0.000", ";q=0.05", ";q=1"),
  );
  check(
    fc.property(fc.uniqueArray(offer, { selector: ([name]) => name }), (offers) => {
      const taken = offers.filter(([, weight]) => Number(weight.split("=")[1]) !== 0).map(([name]) => name);
      expect(chooseEncoding(offers.map((parts) => parts.join("")).join(", "))).toBe(
        ["br", "gzip"].find((name) => taken.includes(name)) ?? "identity",
      );
    }),
  );
});

test("nothing that a client puts in X-Forwarded-For changes the address that the proxy adds", () => {
  const trust = { trustedProxies: ["127.0.0.1"] };
  const invented = textOf(..."[]:, ", "127.0.0.1", "::1", "unknown", "203.0.113.9");
  check(
    fc.property(
      invented,
      fc.nat(255),
      fc.constantFrom("@", "@:80", "[::ffff:@]:80"),
      (before, host, form) => {
        const headers = { "x-forwarded-for": `${before}, ${form.replace("@", `192.0.2.${host}`)}` };
        expect(addressOf(trust, { headers, socket: { remoteAddress: "127.0.0.1" } })).toBe(`192.0.2.${host}`);
      },
    ),
  );
});

test("a moment is the same in any time zone, as an argument and as a property", () => {
  check(
    fc.property(zoned, zoned, (a, b) => {
      expect([momentOf(a.text), momentOf(a.text.replace("T", " "))]).toEqual([a.ms, a.ms]);
      expect(spanOf(a.text).low < spanOf(b.text).low).toBe(a.ms < b.ms);
    }),
  );
});

test("a day is taken only if the calendar has it", () => {
  check(
    fc.property(fc.integer({ min: 1999, max: 2101 }), fc.nat(13), fc.nat(32), (year, month, day) => {
      const ms = Date.UTC(year, month - 1, day);
      const real = new Date(ms).getUTCMonth() === month - 1;
      expect(dayOrMomentOf(`${year}-${two(month)}-${two(day)}`)).toBe(real ? ms : Number.NaN);
    }),
  );
});

/** What `read` makes of its text, or undefined if it refuses with this message. */
function unlessRefused<T>(message: RegExp, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    return void expect(error.message).toMatch(message);
  }
}

test("any text is a period that runs forwards, or is refused with an example", () => {
  check(
    fc.property(textOf("..", "..", "2h", "30m", "7", "d", "-", "2030-01-31", "T09:00Z"), (text) => {
      const read = unlessRefused(/such as|as in/, () => period(text));
      if (read) expect(read.from).toBeLessThan(read.to);
    }),
  );
});

test("no spelling of a folder puts the replica inside the data folder", () => {
  check(
    fc.property(textOf("/", "/srv", "/data", "/..", "/.", "/%2e%2e", "%2F", "\\", "x", "?", "#"), (path) => {
      const store = unlessRefused(/cannot be used/, () => storeAt(`file:///srv${path}`, "/srv/data", {}));
      if (store) expect(`${new URL(store.address).pathname}/`).not.toMatch(/^\/+srv\/+data\//);
    }),
  );
});

test("a template's date reads back as that date, and text in brackets stays as it is", () => {
  const modern = fc.date({ min: new Date("1990-01-01"), max: new Date("2099-01-01"), noInvalidDate: true });
  check(
    fc.property(modern, textOf(..."YMDHhmsAd[ é"), (at, literal) => {
      const [written, rest] = formatDate(at, `YYYY-MM-DD[T]HH:mm:ss|[${literal}]`).split("|");
      expect([new Date(written).toString().slice(0, 24), rest]).toEqual([
        at.toString().slice(0, 24),
        literal,
      ]);
    }),
  );
});
