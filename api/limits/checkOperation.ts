import {
  type DocumentNode,
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLSchema,
  getArgumentValues,
  getNamedType,
  isObjectType,
  Kind,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from 'graphql'
import { pageSize } from '../paging/pageSize.js'
import { refusal } from '../refusal.js'
import type { FieldWeights } from './fieldWeights.js'
import { limits } from './limits.js'

type Operation = {
  schema: GraphQLSchema
  document: DocumentNode
  operation: OperationDefinitionNode
  variables: Record<string, unknown>
}

/** Throws a refusal if a valid operation asks for too much. It goes by the request alone, and reads no data. */
export function checkOperation({ schema, document, operation, variables }: Operation, weights: FieldWeights): void {
  const fragments = new Map(
    document.definitions.flatMap((node) => (node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node]] : [])),
  )
  let selections = 0

  // Fragments that spread each other twice grow exponentially, so the count is checked as they unfold.
  function fieldsOf(set: SelectionSetNode | undefined): FieldNode[] {
    return (set?.selections ?? []).flatMap((node) => {
      if (++selections > limits.selections) {
        const message = `The query selects more than ${limits.selections} fields and fragments. Split it up.`
        throw refusal('QUERY_TOO_LARGE', message, node)
      }
      if (node.kind === Kind.FIELD) return node
      return fieldsOf((node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node)?.selectionSet)
    })
  }

  function pageSizeOf(field: GraphQLField<unknown, unknown> | undefined, node: FieldNode): number | undefined {
    if (!field?.args.some(({ name }) => name === 'first')) return undefined
    const { first } = getArgumentValues(field, node, variables)
    return pageSize(typeof first === 'number' ? first : undefined, node)
  }

  /** The most items that these fields can give for one parent. */
  function countNodes(fields: FieldNode[], parent: GraphQLNamedType | null | undefined, depth: number): number {
    let total = 0
    for (const node of fields) {
      if (depth > limits.depth) {
        throw refusal('QUERY_TOO_DEEP', `The query nests fields more than ${limits.depth} deep.`, node)
      }
      const field = isObjectType(parent) ? parent.getFields()[node.name.value] : undefined
      const children = fieldsOf(node.selectionSet)
      const below = countNodes(children, getNamedType(field?.type), depth + 1)
      const size = pageSizeOf(field, node)
      const weight = weights.get(`${parent?.name}.${node.name.value}`)
      if (weight !== undefined) total += weight * (1 + below)
      else if (size === undefined) total += below
      else if (children.some(readsPage)) total += size * (1 + below)
    }
    return total
  }

  const nodes = countNodes(fieldsOf(operation.selectionSet), schema.getRootType(operation.operation), 1)
  if (nodes > limits.nodes) {
    const message = `The query asks for up to ${nodes} nodes, and the limit is ${limits.nodes}. Give its lists a smaller \`first\`.`
    throw refusal('TOO_MANY_NODES', message)
  }
}

function readsPage({ name }: FieldNode): boolean {
  return name.value !== 'totalCount' && name.value !== '__typename'
}
