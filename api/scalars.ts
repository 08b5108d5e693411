import { type ASTNode, GraphQLScalarType, Kind, print } from 'graphql'
import { refusal } from './refusal.js'

type Scalar<Value> = {
  name: string
  expected: string
  /** Takes the input without its stray spaces, and gives `undefined` if it is no such value. */
  parse: (text: string) => Value | undefined
  serialize: (value: unknown) => string
}

const SHOWN_CHARACTERS = 80

function createScalar<Value>({ name, expected, parse, serialize }: Scalar<Value>): GraphQLScalarType<Value, string> {
  function read(text: string | undefined, written: string, node?: ASTNode): Value {
    const value = text === undefined ? undefined : parse(text.trim())
    if (value !== undefined) return value
    const shown = written.length > SHOWN_CHARACTERS ? `${written.slice(0, SHOWN_CHARACTERS)}…` : written
    throw refusal('BAD_USER_INPUT', `${shown} is not a valid ${name}. Give ${expected}.`, node)
  }
  return new GraphQLScalarType({
    name,
    serialize,
    // A JSON number beyond 2^53 has already lost digits.
    parseValue: (input) =>
      read(typeof input === 'string' || Number.isSafeInteger(input) ? String(input) : undefined, JSON.stringify(input)),
    parseLiteral: (node) =>
      read(node.kind === Kind.STRING || node.kind === Kind.INT ? node.value : undefined, print(node), node),
  })
}

function hexScalar(name: string, pattern: RegExp, expected: string): GraphQLScalarType<string, string> {
  return createScalar({
    name,
    expected,
    parse: (text) => (pattern.test(text) ? text.toLowerCase() : undefined),
    serialize: (value) => String(value).toLowerCase(),
  })
}

export const scalars = {
  BigInt: createScalar({
    name: 'BigInt',
    expected: 'a whole number as a decimal string, such as "42"',
    parse: (text) => (/^-?\d+$/.test(text) ? BigInt(text) : undefined),
    serialize: String,
  }),
  Address: hexScalar('Address', /^0x[0-9a-f]{40}$/i, 'a string of 0x and 40 hex digits'),
  Bytes: hexScalar('Bytes', /^0x(?:[0-9a-f]{2})*$/i, 'a string of 0x and an even number of hex digits'),
  ChainId: new GraphQLScalarType({ name: 'ChainId', serialize: Number }),
  JSON: new GraphQLScalarType({ name: 'JSON' }),
}
