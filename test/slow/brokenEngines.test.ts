import { expect, it } from 'vitest'
import { bonesBytecode } from '../../devnet/generated/bytecode.js'
import { bones } from '../../engine/index.js'
import { conformance } from '../../testing/index.js'
import { brokenEngines } from '../conformance/brokenEngines.js'

/** An engine that breaks a rule also differs from its contract, whose check has tests of its own. */
const checksOf = (engine, matches) =>
  conformance({ engine, contract: bonesBytecode, matches }).filter(({ name }) => name !== 'agrees with its contract')

it('has a broken engine for every check', () => {
  expect([...new Set(brokenEngines.map(([, check]) => check))]).toEqual(checksOf(bones).map(({ name }) => name))
})

it.each(brokenEngines)('fails an engine with %s on "%s" alone', async (_, check, engine, message) => {
  const failures = {}
  // The third match is the first draw.
  for (const { name, run } of checksOf(engine, check.includes('claims') ? 3 : 1))
    await run().catch((error) => Object.assign(failures, { [name]: error.message }))
  expect(failures).toEqual({ [check]: expect.any(String) })
  expect(failures[check]).toMatch(message)
})
