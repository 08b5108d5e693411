import {
  type DocumentNode,
  type GraphQLNamedType,
  type GraphQLSchema,
  getArgumentValues,
  getNamedType,
  isObjectType,
  type OperationDefinitionNode,
} from 'graphql'
import { pageSize } from '../paging/pageSize.js'
import { refusal } from '../refusal.js'
import { checkShape, type Selected } from './checkShape.js'
import type { Args, FieldWeights } from './fieldWeights.js'
import { limits } from './limits.js'

/** Throws a refusal if an operation asks for too much with these variables. It reads no data. */
export type CostCheck = (variables: Args) => void

/** The most nodes that a field can cost for one parent. */
type Cost = (variables: Args) => number

const readsPage = ({ node: { name } }: Selected): boolean => name.value !== 'totalCount' && name.value !== '__typename'
const sum = (costs: Cost[], variables: Args): number => costs.reduce((total, cost) => total + cost(variables), 0)

/** Does once what no variable can change, so that a request only visits the fields that cost something. */
export function createCostCheck(
  schema: GraphQLSchema,
  weights: FieldWeights,
  document: DocumentNode,
  operation: OperationDefinitionNode,
): CostCheck {
  function costsOf(fields: Selected[], parent: GraphQLNamedType | null | undefined): Cost[] {
    return fields.flatMap(({ node, children }): Cost | Cost[] => {
      const field = isObjectType(parent) ? parent.getFields()[node.name.value] : undefined
      const costs = costsOf(children, getNamedType(field?.type))
      const weight = weights.get(`${parent?.name}.${node.name.value}`)
      const isPaged = field?.args.some(({ name }) => name === 'first')
      if (!field || !(weight || isPaged)) return costs
      const isRead = children.some(readsPage)
      return (variables) => {
        const args = getArgumentValues(field, node, variables)
        const size = isPaged ? pageSize(args.first as number | null | undefined, node) : undefined
        const items = weight?.items ?? (size === undefined || isRead ? size : 0)
        const below = sum(costs, variables)
        return (weight?.toll?.(args) ?? 0) + (items === undefined ? below : items * (1 + below))
      }
    })
  }

  const costs = costsOf(checkShape(document, operation), schema.getRootType(operation.operation))
  const kind = operation.operation
  const limit = kind === 'subscription' ? limits.subscriptionNodes : limits.nodes
  return (variables) => {
    const nodes = sum(costs, variables)
    if (nodes <= limit) return
    const message = `The ${kind} asks for up to ${nodes} nodes, and the limit is ${limit}. Give its lists a smaller \`first\`.`
    throw refusal('TOO_MANY_NODES', message)
  }
}
