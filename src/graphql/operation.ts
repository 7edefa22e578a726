import {
  type DocumentNode,
  type ExecutionResult,
  executeSync,
  type GraphQLSchema,
  getOperationAST,
  Kind,
  type OperationDefinitionNode,
  parse,
} from "graphql";
import { type CompiledQuery, compileQuery, isCompiledQuery } from "graphql-jit";
import type { ReadContext } from "./context.ts";
import { operationCache, operationKey } from "./operation-cache.ts";
import type { Params } from "./yoga.ts";

/** Compiling costs as much as dozens of runs, so an operation has to come back this often first. */
const COMPILE_AFTER = 20;

/** An operation that the HTTP thread has validated, parsed again on this one. */
export class Operation {
  readonly document: DocumentNode;
  readonly definition: OperationDefinitionNode;
  private readonly compilable: boolean;
  /** Variables that may be null where a value is required, since they have a default. */
  private readonly defaulted: string[];
  private runs = 0;
  private compiled: CompiledQuery | undefined;

  constructor(
    readonly schema: GraphQLSchema,
    { query, operationName }: Params,
  ) {
    this.document = parse(query);
    this.definition = getOperationAST(this.document, operationName) as OperationDefinitionNode;
    // Compiled code would lose a field that has this alias.
    this.compilable = this.definition.operation === "query" && !query.includes("__proto__");
    this.defaulted = (this.definition.variableDefinitions ?? [])
      .filter(({ defaultValue }) => defaultValue && defaultValue.kind !== Kind.NULL)
      .map(({ variable }) => variable.name.value);
  }

  execute(contextValue: ReadContext, variableValues: Record<string, unknown>): ExecutionResult {
    // Compiled code would take a null in `@skip` or `@include` for false.
    const hasNull = this.defaulted.some((name) => variableValues[name] === null);
    const result = (hasNull ? undefined : this.compiled)?.query(undefined, contextValue, variableValues) as
      | ExecutionResult
      | undefined;
    // Without `data` a variable was wrong and nothing ran. The interpreter's errors say why.
    if (result?.data !== undefined) return result;
    const { schema, document } = this;
    const operationName = this.definition.name?.value;
    if (++this.runs === COMPILE_AFTER && this.compilable) {
      const compiled = compileQuery(schema, document, operationName);
      if (isCompiledQuery(compiled)) this.compiled = compiled;
    }
    return executeSync({ schema, document, operationName, contextValue, variableValues });
  }
}

export function operationsOf(schema: GraphQLSchema): (request: Params) => Operation {
  const cache = operationCache<Operation>();
  return (request) => {
    const key = operationKey(request.query, request.operationName);
    let operation = cache.get(key);
    if (!operation) {
      operation = new Operation(schema, request);
      cache.set(key, operation);
    }
    return operation;
  };
}
