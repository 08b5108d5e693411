import * as z from 'zod'
import { hubGaps } from '../../engine/index.js'
import { address } from '../settingTypes.js'

const fn = z.custom((value) => typeof value === 'function', 'must be a function')
const functions = (names: readonly string[]): Record<string, typeof fn> =>
  Object.fromEntries(names.map((name) => [name, fn]))
const codec = z.object(functions(['encode', 'decode']))

export const engineSchema = z.object({
  descriptor: z.object({
    rulesId: z.string().min(1),
    rulesVersion: z.int().min(0).max(0xffff),
    build: z.string().min(1),
  }),
  codecs: z.object({ config: codec, state: codec, move: codec }),
  ...functions(['open', 'enter', 'start', 'applyMove', 'applyRandomness', 'canCancel', 'quoteClaim']),
  ...functions(['configure', 'offeringOf', 'entryStake', 'seats', 'seatsToAct', 'legalMoves', 'view', 'outcome']),
})

const DAY = 86_400
const policy = z
  .strictObject({
    maxSkips: z.int().min(0).max(100),
    startDelaySeconds: z.int().min(0).max(DAY),
    probe: z.array(z.enum(['start', 'cancel'])),
    probeSeconds: z.int().min(1).max(DAY),
    stuckAfterSeconds: z
      .int()
      .min(0)
      .max(365 * DAY),
  })
  .partial()

const game = z
  .strictObject({
    engine: engineSchema,
    address,
    contract: z.string().trim().min(1),
    media: z.string().trim().min(1),
    keeper: policy,
  })
  .partial()

const adapter = z.strictObject({
  name: z.string().min(1).max(64),
  build: z.string().min(1).max(64),
  lacks: z.array(z.enum(hubGaps)).optional(),
  toEvents: fn,
  calls: z.strictObject(functions(['start', 'act', 'cancel', 'claim', 'payout', 'refund'])).partial(),
  readLobby: fn,
  readClaim: fn.optional(),
})

export const configSchema = z
  .strictObject({ games: z.record(z.string(), game), engines: z.array(engineSchema), keeper: policy, hub: adapter })
  .partial()
