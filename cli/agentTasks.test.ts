import { describe, expect, it } from 'vitest'
import { devKey } from '../devnet/devKeys.js'
import { listProblems } from '../engine/media/listProblems.js'
import { checkAgents } from './agentTasks.js'
import { configSchema } from './config/configSchema.js'
import { readSettings, secretsOf } from './readSettings.js'

const [one, two] = [devKey('one'), devKey('two')]
const usdc = '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913'
const read = (config) => listProblems(configSchema('.'), config, 'it')

function warningsOf(env, config = {}) {
  const warnings = []
  const context = { settings: readSettings(env), log: { warn: (line) => warnings.push(line) } }
  checkAgents(context, { dealer: {}, house: {}, ...config }, 8453)
  return warnings
}

describe('the settings of the dealer and the House', () => {
  it('are secrets', () => {
    const settings = readSettings({ DEALER_PRIVATE_KEY: one, HOUSE_PRIVATE_KEY: two })
    expect(secretsOf(settings)).toEqual([one.slice(2), two.slice(2)])
  })

  it('refuse a shared key, and another hub', () => {
    expect(() => warningsOf({ KEEPER_PRIVATE_KEY: `${two},${one}`, DEALER_PRIVATE_KEY: one })).toThrow(
      'DEALER_PRIVATE_KEY is also in KEEPER_PRIVATE_KEY',
    )
    expect(() => warningsOf({ DEALER_PRIVATE_KEY: one, HOUSE_PRIVATE_KEY: one.toUpperCase() })).toThrow(
      'HOUSE_PRIVATE_KEY is also in DEALER_PRIVATE_KEY',
    )
    expect(() => warningsOf({ HOUSE_PRIVATE_KEY: one }, { adapter: {} })).toThrow(/own hub/)
  })

  it('warn of missing limits and of the development key on a public chain', () => {
    expect(warningsOf({ DEALER_PRIVATE_KEY: one, HOUSE_PRIVATE_KEY: two }).join('\n')).toMatch(
      /dealer\.tokens\n.*development key.*\n.*house\.dealers/,
    )
  })
})

describe('their config', () => {
  it('takes addresses in any case, and amounts as people write them', () => {
    const tokens = { [usdc]: { maxBond: '1_000', maxOpenBonds: 5000, minPay: 0n } }
    expect(
      read({ dealer: { tokens, maxFeePerGas: '2 gwei', games: undefined }, house: { dealers: [usdc] } }).data,
    ).toEqual({
      dealer: {
        tokens: { [usdc.toLowerCase()]: { maxBond: 1000n, maxOpenBonds: 5000n, minPay: 0n } },
        maxFeePerGas: 2_000_000_000n,
      },
      house: { dealers: [usdc.toLowerCase()] },
    })
  })

  it.each([
    [{ dealer: { tokens: { [usdc]: { maxBond: 1n, minPay: 1n } } } }, /dealer\.tokens\.0x\w+\.maxOpenBonds/],
    [{ house: { tokens: { usdc: { maxStake: 1n, maxTables: 1 } } } }, /house\.tokens\.usdc: must be a token's address/],
    [{ dealer: { confirmations: 101 } }, /dealer\.confirmations/],
    [{ dealer: { maxBond: 1n } }, /maxBond/],
  ])('names what is wrong: %#', (config, problem) => {
    expect(read(config).problems.join()).toMatch(problem)
  })
})
