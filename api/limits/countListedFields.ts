import {
  defaultFieldResolver,
  type FieldNode,
  type GraphQLNamedType,
  type GraphQLOutputType,
  type GraphQLResolveInfo,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isLeafType,
  isListType,
  isObjectType,
  Kind,
  type SelectionSetNode,
} from 'graphql'
import type { Context } from '../createContext.js'
import { limits } from './limits.js'

const isListOfObjects = (type: GraphQLOutputType): boolean =>
  isListType(getNullableType(type)) && !isLeafType(getNamedType(type))

/** The fields that are selected of one item, down to the lists within it, which count for themselves. */
function widthOf(
  set: SelectionSetNode | undefined,
  parent: GraphQLNamedType | undefined,
  info: GraphQLResolveInfo,
): number {
  let width = 0
  for (const node of set?.selections ?? []) {
    if (node.kind === Kind.FIELD) {
      const type = isObjectType(parent) ? parent.getFields()[node.name.value]?.type : undefined
      width += 1 + (type && isListOfObjects(type) ? 0 : widthOf(node.selectionSet, getNamedType(type), info))
    } else {
      const fragment = node.kind === Kind.FRAGMENT_SPREAD ? info.fragments[node.name.value] : node
      width += widthOf(fragment?.selectionSet, parent, info)
    }
  }
  return width
}

const widths = new WeakMap<FieldNode, number>()

function count(list: unknown, { listed }: Context, info: GraphQLResolveInfo): unknown {
  if (!Array.isArray(list)) return list
  for (const node of info.fieldNodes) {
    const width = widths.get(node) ?? widthOf(node.selectionSet, getNamedType(info.returnType), info)
    widths.set(node, width)
    listed.fields += list.length * width
  }
  return listed.fields > limits.responseFields ? [] : list
}

/**
 * The limit on nodes counts items and not their fields, so a result could fill the memory before it can be measured.
 * This counts the fields of each list as it is read. Past the limit all lists are empty, and the result is refused.
 */
export function countListedFields(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap())) {
    // All schemas share the types of introspection.
    if (!isObjectType(type) || type.name.startsWith('__')) continue
    for (const field of Object.values(type.getFields())) {
      if (!isListOfObjects(field.type)) continue
      const resolve = field.resolve ?? defaultFieldResolver
      field.resolve = (source, args, context, info) => {
        const list = resolve(source, args, context, info)
        return list instanceof Promise ? list.then((items) => count(items, context, info)) : count(list, context, info)
      }
    }
  }
  return schema
}
