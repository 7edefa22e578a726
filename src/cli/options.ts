import { isIP } from "node:net";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { domainToASCII } from "node:url";
import { type Command, InvalidArgumentError, Option } from "commander";
import { defaultPolicy } from "../engine/policy.ts";
import { MAIN_TENANT } from "../http/tenant-router.ts";
import type { Settings } from "../settings.ts";

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

function seconds(text: string): number {
  if (Number(text) >= 0.01 && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError("It must be a number of seconds, from 0.01 to 86400.");
}

export function filled(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It cannot be empty.");
  return text;
}

function domain(text: string): string {
  const name = /[/:?#@*\\]/.test(text) ? "" : domainToASCII(text.replace(/\.$/, ""));
  if (!name) throw new InvalidArgumentError("It must be a bare host name, such as wiki.example.org.");
  return name;
}

function ranges(text: string): string[] {
  const list = text.split(/[\s,]+/).filter(Boolean);
  for (const range of list) {
    const [, address = "", bits = "0"] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(range) ?? [];
    if (isIP(address) && Number(bits) <= (isIP(address) === 4 ? 32 : 128)) continue;
    throw new InvalidArgumentError(`${range} is not an address or a range such as 10.0.0.0/8.`);
  }
  return list;
}

export function httpUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text.replace(/\/$/, "");
  throw new InvalidArgumentError("It must be an http or https address.");
}

function origins(text: string): string[] {
  const list = text.split(/[\s,]+/).filter(Boolean);
  return list.map((origin) => (origin === "*" ? origin : new URL(httpUrl(origin)).origin));
}

/** Every setting can also come from a variable: `--log-level` from `CARREL_LOG_LEVEL`. */
function setting<T>(flags: string, description: string, fallback?: T, parse?: (text: string) => T): Option {
  const option = new Option(flags, description).default(fallback);
  if (parse) option.argParser(parse);
  return option.env(`CARREL_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

const cores = availableParallelism();

export const dataOption = setting("--data <dir>", "the data folder", "./data", filled);
export const tenantOption = setting("--tenant <name>", "the tenant", MAIN_TENANT, filled);
export const replicaOption = setting(
  "--replica <url>",
  "the backup: file:///DIR or s3://BUCKET/PATH",
  undefined,
  filled,
);
export const litestreamOption = setting("--litestream <file>", "the Litestream program", undefined, filled);

export const serverOptions = [
  dataOption,
  setting("--port <port>", "the port to listen on; 0 picks a free one", 8080, wholeNumber(0, 65_535)),
  setting("--host <address>", "the address to listen on", "127.0.0.1", filled),
  setting("--domain <name>", "tenants are served at NAME.<domain>", "localhost", domain),
  setting("--tenant <name>", "serve only this tenant, on any host name", undefined, filled),
  setting(
    "--trusted-proxies <ranges>",
    "addresses whose X-Forwarded-For, -Proto and -Host count, such as 127.0.0.1",
    [],
    ranges,
  ),
  setting("--log-level <level>", "the least level logged", "info").choices([
    "debug",
    "info",
    "warn",
    "error",
    "silent",
  ]),
  setting("--deadline <seconds>", "how long an operation may take", defaultPolicy.deadlineMs / 1000, seconds),
  setting(
    "--idle-close <seconds>",
    "close a tenant unused for this long",
    defaultPolicy.idleCloseMs / 1000,
    seconds,
  ),
  setting(
    "--open-tenants <count>",
    "the most tenants that a thread keeps open",
    defaultPolicy.openTenants,
    wholeNumber(1, 100_000),
  ),
  setting("--page-cache <MiB>", "memory for cached pages", 64, wholeNumber(1, 1_000_000)),
  setting(
    "--reader-threads <count>",
    "the most reader threads",
    Math.min(Math.max(cores - 1, 2), 8),
    wholeNumber(1, 256),
  ),
  setting(
    "--writer-threads <count>",
    "writer threads",
    Math.min(Math.ceil(cores / 4), 4),
    wholeNumber(1, 256),
  ),
  setting(
    "--webhook-allow <ranges>",
    "private addresses that webhooks and sign-in providers may use, such as 10.1.0.0/16",
    [],
    ranges,
  ),
  setting("--telegram-api <url>", "the Telegram Bot API server", "https://api.telegram.org", httpUrl),
  setting("--cors-origins <origins>", "origins whose pages may call the API with a token, or *", [], origins),
  replicaOption,
  setting(
    "--keep-days <days>",
    "how long the replica keeps history, and an upgrade its copy",
    30,
    wholeNumber(1, 36_500),
  ),
  litestreamOption,
  setting("--grace-days <days>", "how long a deleted tenant can be brought back", 30, wholeNumber(0, 3650)),
  setting(
    "--operator-port <port>",
    "serve the operator API, status and metrics here",
    undefined,
    wholeNumber(0, 65_535),
  ),
  setting("--operator-host <address>", "the address of the operator port", "127.0.0.1", filled),
  setting("--operator-token <secret>", "the operator API's bearer token", undefined, filled),
];

/** The command's own options, over the defaults for those that it does not take. */
export function settingsOf(command: Command): Settings {
  const defaults = Object.fromEntries(
    serverOptions.map((option) => [option.attributeName(), option.defaultValue]),
  );
  const settings = { ...defaults, ...command.opts() } as Settings;
  const sources = Object.keys(defaults).map((name) => [name, command.getOptionValueSource(name)]);
  return { ...settings, data: resolve(settings.data), sources: Object.fromEntries(sources) };
}
