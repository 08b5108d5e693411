import { isDeepStrictEqual } from 'node:util'
import { buildSchema, findBreakingChanges, isInputObjectType } from 'graphql'

/**
 * The default of every argument and input field, or `undefined`, by its coordinate.
 * @param {import('graphql').GraphQLSchema} schema
 */
function defaultsOf(schema) {
  const defaults = new Map()
  for (const type of Object.values(schema.getTypeMap())) {
    for (const field of Object.values('getFields' in type ? type.getFields() : {})) {
      if (isInputObjectType(type)) defaults.set(`${type}.${field.name}`, field.defaultValue)
      else
        for (const { name, defaultValue } of field.args) defaults.set(`${type}.${field.name}(${name}:)`, defaultValue)
    }
  }
  return defaults
}

/** @param {unknown} value */
const show = (value) => (value === undefined ? 'none' : JSON.stringify(value))

/**
 * A sentence for each change that could fail a client's query, or change what it means. graphql's own check lets
 * defaults change, and its list of dangerous changes misses new ones and those of input fields.
 * @param {string} releasedText
 * @param {string} currentText
 */
export function findSchemaBreaks(releasedText, currentText) {
  const [released, current] = [buildSchema(releasedText), buildSchema(currentText)]
  const now = defaultsOf(current)
  const changedDefaults = [...defaultsOf(released)]
    .filter(([name, before]) => now.has(name) && !isDeepStrictEqual(before, now.get(name)))
    .map(([name, before]) => `${name} changed its default from ${show(before)} to ${show(now.get(name))}.`)
  return [...findBreakingChanges(released, current).map(({ description }) => description), ...changedDefaults]
}
