import { readFileSync } from 'node:fs'
import { buildSchema, parse, validate } from 'graphql'
import { expect, it } from 'vitest'
import { scaleCases } from './scaleCases.js'

it('has a valid query for every filter that the schema has', () => {
  const schema = buildSchema(readFileSync('schema.graphql', 'utf8'))
  const address = `0x${'ab'.repeat(20)}`
  const marks = { player: address, token: address, rareGame: address, rareToken: address, key: `0x${'cd'.repeat(32)}` }
  const cases = scaleCases({ marks, clock: { start: 1_000_000, seconds: 1000 } }, address)
  expect(cases.length).toBeGreaterThan(50)
  for (const { name, field, args, fields, owner } of cases) {
    const page = `${field}(${args} first: 1) { nodes { ${fields} } }`
    expect(validate(schema, parse(`{ ${owner ? `${owner} { ${page} }` : page} }`)), name).toEqual([])
  }
})
