import {
  type DocumentNode,
  type ExecutionResult,
  GraphQLError,
  getOperationAST,
  Kind,
  type OperationDefinitionNode,
  type OperationTypeNode,
  parse,
} from "graphql";
import { createYoga, type Plugin, type YogaInitialContext } from "graphql-yoga";
import { Refusal } from "../engine/errors.ts";
import { log } from "../engine/log.ts";
import { checkSize, costCheck, MAX_TOKENS } from "./limits.ts";
import { operationCache } from "./operation-cache.ts";
import { resolvePersisted } from "./persisted.ts";
import type { OperationReply, OperationRequest } from "./request.ts";
import { loadSchema } from "./sdl.ts";

export type Params = Pick<OperationRequest, "query" | "operationName" | "variables">;

/** What validation found out about an operation. */
export interface Validated {
  kind: `${OperationTypeNode}`;
  /** For the log: the kind, then the name or else the root fields. */
  label: string;
  checkCost(variables: Record<string, unknown>): void;
}

/** One request's way from Yoga to a database thread. */
interface Exchange {
  tenantId: string;
  execute(params: Params, validated: Validated): Promise<OperationReply>;
  /** Set when the request is refused as a whole, which Hono's error handler then answers. */
  refusal?: { error: unknown };
}

function limitPassed(error: unknown): string | undefined {
  if (error instanceof Refusal) return error.message;
  if (error instanceof RangeError) return "The operation is nested too deeply.";
  // graphql-js reports this as a syntax error, which only its text sets apart.
  const aborted = error instanceof GraphQLError && error.message.endsWith("tokens. Parsing aborted.");
  return aborted ? `The operation exceeds the limit on tokens (${MAX_TOKENS}).` : undefined;
}

function parseWithinLimits(source: string): DocumentNode {
  try {
    const document = parse(source, { maxTokens: MAX_TOKENS });
    checkSize(document);
    return document;
  } catch (error) {
    const message = limitPassed(error);
    if (!message) throw error;
    throw new GraphQLError(message, { extensions: { code: "TOO_LARGE", http: { status: 413 } } });
  }
}

const schema = loadSchema();

const persistedQueries: Plugin<object, { exchange: Exchange }> = {
  onParams({ params, setParams, context }) {
    const hash = params?.extensions?.persistedQuery;
    if (hash)
      setParams({ ...params, query: resolvePersisted(context.exchange.tenantId, hash, params.query) });
  },
};

type ExchangeContext = YogaInitialContext & { exchange: Exchange };

function labelOf({ operation, name, selectionSet }: OperationDefinitionNode): string {
  const fields = selectionSet.selections.flatMap((node) =>
    node.kind === Kind.FIELD ? [node.name.value] : [],
  );
  return `${operation} ${name?.value ?? fields.join(",")}`;
}

/** Takes a valid operation out of Yoga's hands. */
async function handOver({
  args,
  setResultAndStopExecution,
}: {
  args: { document: DocumentNode; operationName?: string | null; contextValue: ExchangeContext };
  setResultAndStopExecution(result: ExecutionResult): void;
}): Promise<void> {
  const { exchange, params } = args.contextValue;
  const operation = getOperationAST(args.document, args.operationName);
  if (!operation) return;
  try {
    const { body, invalid } = await exchange.execute(
      {
        query: params.query ?? "",
        operationName: params.operationName || null,
        variables: params.variables ?? {},
      },
      {
        kind: operation.operation,
        label: labelOf(operation),
        checkCost: costCheck(schema, args.document, operation),
      },
    );
    // `spec` makes the status 200 for a client that accepts only application/json.
    const errors = [new GraphQLError("Invalid.", { extensions: { http: { spec: true, status: 400 } } })];
    setResultAndStopExecution({ stringify: () => body, ...(invalid && { errors }) } as never);
  } catch (error) {
    exchange.refusal = { error };
    setResultAndStopExecution({ data: null });
  }
}

const toDatabaseThread: Plugin<ExchangeContext> = {
  onParse: ({ setParseFn }) => setParseFn((source) => parseWithinLimits(String(source))),
  onExecute: handOver,
  onSubscribe: handOver,
};

const ignore = (): void => {};

const yoga = createYoga<{ exchange: Exchange }>({
  schema,
  plugins: [persistedQueries, toDatabaseThread],
  graphqlEndpoint: "*",
  parserAndValidationCache: { documentCache: operationCache(), errorCache: operationCache() },
  logging: {
    debug: ignore,
    info: ignore,
    warn: ignore,
    error: (error) => log("error", "unexpected error", { error }),
  },
  cors: false,
  graphiql: false,
  landingPage: false,
  multipart: false,
});

/** The GraphQL-over-HTTP protocol, parsing and validation. Execution is the exchange's. */
export async function throughYoga(request: Request, exchange: Exchange): Promise<Response> {
  const response = await yoga.fetch(request, { exchange });
  if (exchange.refusal) throw exchange.refusal.error;
  return response;
}
