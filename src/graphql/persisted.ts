import { createHash } from "node:crypto";
import { GraphQLError } from "graphql";
import { LRUCache } from "lru-cache";
import { LONGEST_CACHED } from "./operation-cache.ts";

/** The texts of automatic persisted queries. The key names the tenant, since a text can quote a note. */
const texts = new LRUCache<string, string>({
  max: 10_000,
  maxSize: 4_000_000,
  maxEntrySize: LONGEST_CACHED + 1,
  sizeCalculation: (text) => text.length + 1,
});

function keyOf(tenantId: string, extension: unknown): string | undefined {
  const { version, sha256Hash: hash } = Object(extension);
  return version === 1 && typeof hash === "string" ? `${tenantId} ${hash.toLowerCase()}` : undefined;
}

/** The text that a request's `extensions.persistedQuery` stands for, if it is known. */
export function persistedQuery(tenantId: string, extension: unknown): string | undefined {
  return texts.get(keyOf(tenantId, extension) ?? "");
}

function badRequest(message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code: "BAD_INPUT", http: { status: 400 } } });
}

/** Apollo's protocol: a hash alone is looked up, and a text that comes with its hash is remembered. */
export function resolvePersisted(tenantId: string, extension: unknown, query: unknown): string {
  const key = keyOf(tenantId, extension);
  if (!key) throw badRequest('`persistedQuery` must be { "version": 1, "sha256Hash": "..." }.');
  if (typeof query !== "string") {
    const known = texts.get(key);
    if (known !== undefined) return known;
    // Clients match this message and code, and then send the text.
    throw new GraphQLError("PersistedQueryNotFound", {
      extensions: { code: "PERSISTED_QUERY_NOT_FOUND", http: { status: 200 } },
    });
  }
  if (!key.endsWith(` ${createHash("sha256").update(query).digest("hex")}`)) {
    throw badRequest("`sha256Hash` is not the SHA-256 of `query`.");
  }
  texts.set(key, query);
  return query;
}
