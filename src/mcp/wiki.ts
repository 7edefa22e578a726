import type { Credential } from "../access/authenticate.ts";
import { Refusal } from "../engine/errors.ts";
import type { TenantContext } from "../http/context.ts";
import type { Edit } from "./edit.ts";
import type { NoteWindow } from "./notes.ts";

type Variables = Record<string, unknown>;

/** One tenant, as one token may use it. */
export interface Wiki {
  /** Names the tool in the request's log line. */
  using(tool: string): void;
  mayWrite(): Promise<boolean>;
  /** Runs a GraphQL operation that is known to be valid, and throws its first error. */
  run<Data>(operation: string, variables: Variables): Promise<Data>;
  /** The path of the note that is meant, or a refusal that helps to find it. */
  locate(path: string): Promise<string>;
  /** Refuses a path that a note has moved away from, and names the new one. */
  refuseMoved(path: string): Promise<void>;
  read(path: string, offset: number): Promise<NoteWindow>;
  /** The text that a note would have after these edits. */
  edited(path: string, baseVersion: number, edits: Edit[]): Promise<{ path: string; content: string }>;
}

export function wikiFor({ env }: TenantContext, credential: Credential): Wiki {
  const { engine, tenant, trace } = env;
  return {
    using(tool) {
      env.operation = `mcp ${tool}`;
    },
    mayWrite: () => engine.read(tenant, "mcpMayWrite", { credential }, trace),
    async run(query, variables) {
      const request = { query, variables, operationName: null, credential, idempotencyKey: null };
      const { body } = await (query.startsWith("mutation")
        ? engine.work(tenant, "mutation", request, trace)
        : engine.read(tenant, "query", request, trace));
      const { data, errors } = JSON.parse(body);
      if (!errors) return data;
      const { code, ...details } = errors[0].extensions;
      throw new Refusal(code, errors[0].message, details);
    },
    locate: (path) => engine.read(tenant, "mcpLocate", { credential, path }, trace),
    refuseMoved: (path) => engine.read(tenant, "mcpRefuseMoved", { credential, path }, trace),
    read: (path, offset) => engine.read(tenant, "mcpRead", { credential, path, offset }, trace),
    edited: (path, baseVersion, edits) =>
      engine.read(tenant, "mcpEdited", { credential, path, baseVersion, edits }, trace),
  };
}
