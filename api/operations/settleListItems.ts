import {
  defaultFieldResolver,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isLeafType,
  isListType,
  isObjectType,
} from 'graphql'

const asPromises = (list: unknown): unknown => (Array.isArray(list) ? list.map((item) => Promise.resolve(item)) : list)

/**
 * When an item of a list fails at once, graphql 16 drops the promises of the items before it. If one of them then
 * fails too, the rejection is unhandled and ends the process. An item that is a promise never fails at once.
 */
export function settleListItems(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap())) {
    // All schemas share the types of introspection.
    if (!isObjectType(type) || type.name.startsWith('__')) continue
    for (const field of Object.values(type.getFields())) {
      if (!isListType(getNullableType(field.type)) || isLeafType(getNamedType(field.type))) continue
      const resolve = field.resolve ?? defaultFieldResolver
      field.resolve = async (...args) => asPromises(await resolve(...args))
    }
  }
  return schema
}
