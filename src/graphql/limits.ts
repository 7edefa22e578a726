import {
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isListType,
  isObjectType,
  Kind,
  type OperationDefinitionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
  visit,
} from "graphql";
import { Refusal } from "../engine/errors.ts";
import { MAX_PAGE, USUAL_PAGE } from "./paging.ts";

export const MAX_TOKENS = 20_000;
const MAX_FIELDS = 1000;
const MAX_ALIASES = 100;
const MAX_DEPTH = 20;
const MAX_COST = 250_000;

/** What a list without `first`, such as a note's links, is taken to hold. */
const ASSUMED_ITEMS = 10;
/** Objects cost 1, and other fields nothing unless they are named here. */
const DEAR_FIELDS: Record<string, number> = { html: 20, diff: 20, search: 100, snippet: 5, totalCount: 5 };

function refuse(what: string, limit: number): never {
  throw new Refusal("TOO_LARGE", `The operation exceeds the limit on ${what} (${limit}).`);
}

/** Runs before validation, whose time grows with the square of the fields. */
export function checkSize(document: DocumentNode): void {
  let fields = 0;
  let aliases = 0;
  visit(document, {
    Field({ alias }) {
      if (++fields > MAX_FIELDS) refuse("fields", MAX_FIELDS);
      if (alias && ++aliases > MAX_ALIASES) refuse("aliases", MAX_ALIASES);
    },
    FragmentSpread() {
      if (++fields > MAX_FIELDS) refuse("fields", MAX_FIELDS);
    },
  });
}

/** A valid operation's cost, given the variables that set its page sizes. */
type Cost = (variables: Record<string, unknown>) => number;

/** Refuses an operation that is too deep, and returns the check of its cost for each request. */
export function costCheck(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
): (variables: Record<string, unknown>) => void {
  const fragments = new Map<string, FragmentDefinitionNode>();
  for (const node of document.definitions) {
    if (node.kind === Kind.FRAGMENT_DEFINITION) fragments.set(node.name.value, node);
  }
  let expanded = 0;

  function pageSize(node: FieldNode, field: GraphQLField<unknown, unknown>): Cost | undefined {
    const declared = field.args.find(({ name }) => name === "first");
    if (!declared) return undefined;
    const given = node.arguments?.find(({ name }) => name.value === "first")?.value;
    const name = given?.kind === Kind.VARIABLE ? given.name.value : undefined;
    const fixed = name
      ? operation.variableDefinitions?.find((v) => v.variable.name.value === name)?.defaultValue
      : given;
    const otherwise = fixed ? valueFromASTUntyped(fixed) : declared.defaultValue;
    return (variables) => {
      const size = name && variables[name] !== undefined ? variables[name] : otherwise;
      return Math.max(1, Math.min(typeof size === "number" ? size : USUAL_PAGE, MAX_PAGE));
    };
  }

  /** `items` is the page size of the connection that holds these fields, if one does. */
  function costOf(
    set: SelectionSetNode,
    type: GraphQLNamedType | undefined,
    depth: number,
    items?: Cost,
  ): Cost {
    if (depth > MAX_DEPTH) refuse("depth", MAX_DEPTH);
    const parts = set.selections.map((node): Cost => {
      if (++expanded > MAX_FIELDS * 5) refuse("fields with fragments expanded", MAX_FIELDS * 5);
      if (node.kind !== Kind.FIELD) {
        const fragment = node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node;
        return fragment ? costOf(fragment.selectionSet, type, depth, items) : () => 0;
      }
      const field = isObjectType(type) ? type.getFields()[node.name.value] : undefined;
      const own = Object.hasOwn(DEAR_FIELDS, node.name.value) ? Number(DEAR_FIELDS[node.name.value]) : 0;
      if (!node.selectionSet) return () => own;
      const inner = costOf(
        node.selectionSet,
        field && getNamedType(field.type),
        depth + 1,
        field && pageSize(node, field),
      );
      const count =
        field && isListType(getNullableType(field.type)) ? (items ?? (() => ASSUMED_ITEMS)) : () => 1;
      return (variables) => own + count(variables) * (1 + inner(variables));
    });
    return (variables) => parts.reduce((sum, part) => sum + part(variables), 0);
  }

  const cost = costOf(operation.selectionSet, schema.getRootType(operation.operation) ?? undefined, 1);
  return (variables) => {
    if (cost(variables) > MAX_COST) refuse("cost; ask for smaller pages or nest fewer lists", MAX_COST);
  };
}
