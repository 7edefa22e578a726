import { AwsClient } from "aws4fetch";
import { each } from "../../each.ts";
import { messageOf, Refusal } from "../../engine/errors.ts";
import type { Store } from "./store.ts";

const REQUEST_MS = 15_000;

export interface Bucket {
  name: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  region: string;
  /** Amazon's, if there is none. */
  endpoint: string | undefined;
  accessKeyId: string;
  secretAccessKey: string;
}

function elements(xml: string, name: string): string[] {
  return [...xml.matchAll(new RegExp(`<${name}>([^<]*)</${name}>`, "g"))].map(([, text = ""]) => text);
}

export function s3Store({ name, prefix, region, endpoint, ...key }: Bucket): Store {
  const client = new AwsClient({ ...key, region, service: "s3", retries: 2 });
  const address = `s3://${name}/${prefix}`.replace(/\/$/, "");
  const bucket = `${endpoint ?? `https://s3.${region}.amazonaws.com`}/${name}`;
  const query = new URLSearchParams({ region, ...(endpoint && { endpoint }) });

  /** Undefined if there is no such key. A missing bucket is an error. */
  async function send(method: string, path: string, body?: string): Promise<string | undefined> {
    const signal = AbortSignal.timeout(REQUEST_MS);
    const response = await client
      .fetch(bucket + path, { method, body: body ?? null, signal, redirect: "manual" })
      .catch((error: Error) => {
        const why = messageOf(error.cause ?? error);
        throw new Refusal("UNAVAILABLE", `The replica ${address} cannot be reached: ${why}.`);
      });
    const text = await response.text();
    if (response.ok) return text;
    const [code = `status ${response.status}`] = elements(text, "Code");
    if (code === "NoSuchKey") return undefined;
    const why = [code, ...elements(text, "Message")].join(": ");
    throw new Refusal("UNAVAILABLE", `The replica ${address} refused a ${method} (${why}).`);
  }

  /** S3 takes a bare plus in an address for a space. */
  const pathOf = (key: string): string => `/${key.split("/").map(encodeURIComponent).join("/")}`;

  /** The first page of what is in a folder. */
  async function list(folder: string, more = ""): Promise<string> {
    return (
      (await send("GET", `?list-type=2&prefix=${encodeURIComponent(`${prefix}${folder}/`)}${more}`)) ?? ""
    );
  }

  async function firstKeys(folder: string): Promise<string[]> {
    return elements(await list(folder), "Key");
  }

  async function folders(folder: string, from = ""): Promise<string[]> {
    const page = await list(folder, `&delimiter=%2F${from}`);
    const names = elements(page, "Prefix")
      .map((path) => path.slice(`${prefix}${folder}/`.length, -1))
      .filter(Boolean);
    const [next] = elements(page, "NextContinuationToken");
    return next
      ? names.concat(await folders(folder, `&continuation-token=${encodeURIComponent(next)}`))
      : names;
  }

  return {
    address,
    urlOf: (folder) => `s3://${name}/${prefix}${folder}?${query}`,
    get: (key) => send("GET", pathOf(prefix + key)),
    put: async (key, text) => void (await send("PUT", pathOf(prefix + key), text)),
    folders,
    async removeAll(folder) {
      for (let keys = await firstKeys(folder); keys.length > 0; keys = await firstKeys(folder))
        await each(keys, 8, (key) => send("DELETE", pathOf(key)));
    },
  };
}
