import type { Address } from 'viem'
import * as z from 'zod'
import { MAX_CLOCK_SECONDS } from '../../workers/dealer/dealerPolicy.js'
import { address } from '../settingTypes.js'
import { amount, wei, withoutUnset } from './policySchema.js'

/** A node that is no archive keeps the state of its last 128 blocks. */
const MAX_CONFIRMATIONS = 100
/** Each table has one transaction pending at a time, and a key has room for 64. */
const tableCount = z.int().min(0).max(48)
const clock = z.int().min(1).max(MAX_CLOCK_SECONDS)
const addresses = z.array(address).max(256)

const byToken = <Limits>(limits: z.ZodType<Limits>) =>
  z.record(z.string(), limits).transform((given, context) => {
    const tokens: Record<Address, Limits> = {}
    for (const [key, value] of Object.entries(given)) {
      const token = address.safeParse(key).data
      const message = token ? 'names a token twice' : "must be a token's address"
      if (!token || token in tokens) context.issues.push({ code: 'custom', message, path: [key], input: key })
      else tokens[token] = value
    }
    return tokens
  })

const shared = z.strictObject({
  maxTables: tableCount,
  confirmations: z.int().min(0).max(MAX_CONFIRMATIONS),
  games: addresses,
  maxFeePerGas: wei,
  lowBalance: wei,
})

export const dealerSchema = shared
  .extend({
    tokens: byToken(z.strictObject({ maxBond: amount, maxOpenBonds: amount, minPay: amount })),
    minDealerSeconds: clock,
    maxTurnSeconds: clock,
    blockSeconds: z.number().positive().max(600),
    proofSeconds: z.number().positive().max(600),
  })
  .partial()
  .transform(withoutUnset)

export const houseSchema = shared
  .extend({
    tokens: byToken(z.strictObject({ maxStake: amount, minStake: amount.optional(), maxTables: tableCount })),
    dealers: addresses,
    minTurnSeconds: clock,
    maxClockSeconds: clock,
    maxRakeBps: z.int().min(0).max(10_000),
    invitedOnly: z.boolean(),
  })
  .partial()
  .transform(withoutUnset)
