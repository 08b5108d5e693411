import { type DocumentNode, type FieldNode, Kind, type OperationDefinitionNode, type SelectionSetNode } from 'graphql'
import { refusal } from '../refusal.js'
import { limits } from './limits.js'

/** A field, with the fragments below it unfolded. */
export type Selected = { node: FieldNode; children: Selected[] }

/** Unfolds a valid operation, and throws a refusal if it has too many aliases or selections, or is too deep. */
export function checkShape(document: DocumentNode, operation: OperationDefinitionNode): Selected[] {
  const fragments = new Map(
    document.definitions.flatMap((node) =>
      node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node.selectionSet]] : [],
    ),
  )
  const below = (node: SelectionSetNode['selections'][number]): SelectionSetNode | undefined =>
    node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node.selectionSet

  // Fragments that spread each other twice grow exponentially. So each is counted once here, and below the count is
  // checked as they unfold.
  const aliasCounts = new Map<SelectionSetNode, number>()
  function countAliases(set: SelectionSetNode | undefined): number {
    if (!set) return 0
    const count =
      aliasCounts.get(set) ??
      set.selections.reduce((sum, node) => sum + ('alias' in node && node.alias ? 1 : 0) + countAliases(below(node)), 0)
    aliasCounts.set(set, count)
    return count
  }
  if (countAliases(operation.selectionSet) > limits.aliases) {
    throw refusal('TOO_MANY_ALIASES', `The query has more than ${limits.aliases} aliases. Split it up.`)
  }

  let selections = 0
  function unfold(set: SelectionSetNode | undefined, depth: number): Selected[] {
    return (set?.selections ?? []).flatMap((node) => {
      if (++selections > limits.selections) {
        const message = `The query selects more than ${limits.selections} fields and fragments. Split it up.`
        throw refusal('QUERY_TOO_LARGE', message, node)
      }
      if (node.kind !== Kind.FIELD) return unfold(below(node), depth)
      if (depth > limits.depth) {
        throw refusal('QUERY_TOO_DEEP', `The query nests fields more than ${limits.depth} deep.`, node)
      }
      return { node, children: unfold(node.selectionSet, depth + 1) }
    })
  }
  return unfold(operation.selectionSet, 1)
}
