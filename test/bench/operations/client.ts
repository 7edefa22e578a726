import { brotliDecompressSync } from "node:zlib";
import { loadSchema } from "../../../src/graphql/sdl.ts";
import { carrel } from "../../support/cli.ts";
import { type Sending, send } from "../../support/http.ts";
import { timed } from "../harness/samples.ts";
import { dataOf } from "../harness/side.ts";
import type { Place } from "./place.ts";

const schema = loadSchema();
const roots = { query: schema.getQueryType(), mutation: schema.getMutationType() };

/** An operation of one root field, with a variable for each of these arguments. */
function operationOf(name: string, given: object, selection: string): string {
  for (const [kind, root] of Object.entries(roots)) {
    const args = root?.getFields()[name]?.args.filter((arg) => arg.name in given);
    if (!args) continue;
    const list = (items: string[]): string => (items.length > 0 ? `(${items.join(", ")})` : "");
    const variables = list(args.map((arg) => `$${arg.name}: ${arg.type}`));
    const field = name + list(args.map((arg) => `${arg.name}: $${arg.name}`));
    return `${kind} ${variables} { ${field} ${selection && `{ ${selection} }`} }`;
  }
  throw new Error(`The schema has no field ${name}.`);
}

/** An answer with a null, a false or an empty list in it may have come without the work being done. */
function isHollow(value: unknown): boolean {
  if (value === null || value === false) return true;
  if (Array.isArray(value)) return value.length === 0 || value.every(isHollow);
  return typeof value === "object" && Object.values(value).some(isHollow);
}

export interface Visit extends Omit<Sending, "method"> {
  /** What stands for the route's `*` or `:name`. */
  at?: string;
  query?: string;
  status?: number;
  /** A text that the answer must hold. */
  holds?: string;
}

/** Each call is checked, and timed under the name of its field, route, tool or command. */
export class Client {
  constructor(
    readonly place: Place,
    /** A browser's cookies, which follow the answers. Without them, it is an admin's token. */
    private readonly jar?: Map<string, string>,
    /** What tells its rows from others of the same name. Null: it is not timed. */
    private readonly details: string[] | null = [],
  ) {}

  as(detail: string): Client {
    return new Client(this.place, this.jar, this.details && [...this.details, detail]);
  }

  get untimed(): Client {
    return new Client(this.place, this.jar, null);
  }

  /** A browser that is not signed in. */
  browser(): Client {
    return new Client(this.place, new Map(), this.details);
  }

  private async time<T>(member: string, work: () => Promise<T>): Promise<T> {
    const { ms, value } = await timed(work);
    if (this.details) this.place.timings.add(member, this.details.join(", "), ms);
    return value;
  }

  private async send(member: string, path: string, sending: Sending, status = 200) {
    const { port, host, token } = this.place.side;
    const cookie = [...(this.jar?.values() ?? [])].join("; ");
    const credential = this.jar ? cookie && { cookie } : { authorization: `Bearer ${token}` };
    const headers = { host, ...credential, ...sending.headers };
    const response = await this.time(member, () => send(port, path, { ...sending, headers }));
    if (response.status !== status)
      throw new Error(`${member} answered ${response.status} at ${path}: ${response.text.slice(0, 500)}`);
    for (const line of response.headers["set-cookie"] ?? [])
      this.jar?.set(line.replace(/=.*/, ""), line.replace(/;.*/, ""));
    return response;
  }

  /** A root field of Query or Mutation. */
  async field(name: string, args: object = {}, selection = "") {
    const body = JSON.stringify({ query: operationOf(name, args, selection), variables: args });
    const headers = { "content-type": "application/json" };
    const answer = dataOf((await this.send(name, "/graphql", { body, headers })).bytes)[name];
    if (isHollow(answer)) throw new Error(`${name} gave too little: ${JSON.stringify(answer).slice(0, 500)}`);
    return answer;
  }

  /** `route` is a method and a pattern, such as `GET /wiki/*`. */
  async route(
    route: string,
    { at = "", query, status, holds = "", ...sending }: Visit = {},
  ): Promise<string> {
    const [method, pattern = ""] = route.split(" ");
    const path = pattern.replace(/\*|:\w+/, encodeURI(at)) + (query ? `?${query}` : "");
    const headers = { "accept-encoding": "br", ...sending.headers };
    const response = await this.send(route, path, { ...sending, method, headers }, status);
    const packed = response.headers["content-encoding"] === "br";
    return holding(route, packed ? brotliDecompressSync(response.bytes).toString() : response.text, holds);
  }

  async mcp(method: string, params: { name?: string; arguments?: object }, holds = ""): Promise<string> {
    const member = `MCP ${params.name ?? method}`;
    const { text } = await this.send(member, "/mcp", {
      headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    });
    if (text.includes('"isError":true')) throw new Error(`${member} failed: ${text}`);
    return holding(member, holding(member, text, '"result"'), holds);
  }

  tool(name: string, input: object, holds: string): Promise<string> {
    return this.mcp("tools/call", { name, arguments: input }, holds);
  }

  /** `words` name the command, such as `token create`. */
  async command(words: string, args: string[], holds: string): Promise<string> {
    const member = `carrel ${words}`.trim();
    const env = { CARREL_DATA: this.place.wiki.data, CARREL_TENANT: this.place.tenant };
    const line = [...words.split(" ").filter(Boolean), ...args];
    const { code, stdout, stderr } = await this.time(member, () => carrel(line, env));
    if (code !== 0) throw new Error(`${member} exited with ${code}: ${stdout}${stderr}`);
    return holding(member, stdout, holds);
  }
}

function holding(member: string, answer: string, text: string): string {
  if (answer.includes(text)) return answer;
  throw new Error(`The answer of ${member} lacks ${JSON.stringify(text)}: ${answer.slice(0, 500)}`);
}

/** Some calls that leave the wiki as they found it, or near enough to be repeated. `turn` counts from 0. */
export type Scenario = ((client: Client, turn: number) => Promise<unknown>) & { once?: true };

export function once(scenario: Scenario): Scenario {
  return Object.assign(scenario, { once: true as const });
}
