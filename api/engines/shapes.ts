import type { Address, Hex } from 'viem'
import * as z from 'zod'
import { type Json, waitKinds } from '../../engine/index.js'

const matching = <Text>(pattern: RegExp, message: string): z.ZodType<Text> =>
  z.custom<Text>((value) => typeof value === 'string' && pattern.test(value), message)

const json = z.custom<Json>()
const address = matching<Address>(/^0x[0-9a-f]{40}$/i, 'must be an address')
const data = matching<Hex>(/^0x([0-9a-f]{2})*$/i, 'must be bytes')
const whole = matching<string>(/^\d+$/, 'must be a bigint').transform(BigInt)

/** What each of an engine's answers must be, once it is JSON. */
export const shapes = {
  json,
  flag: z.boolean(),
  time: whole.nullable(),
  waits: z
    .array(
      z.object({
        kind: z.enum([...waitKinds, 'UNKNOWN']),
        actor: address,
        subject: data,
        dueAt: whole,
        forfeitAt: whole,
      }),
    )
    .nullable(),
  quotes: z.array(z.object({ claimId: data, recipient: address, amount: whole })),
  offeringId: z.string().nullable(),
  stake: whole,
  seats: z.array(address.nullable()),
  seatsToAct: z.array(z.int32().min(0)),
  legalMoves: z.array(z.object({ move: json, data, undo: z.boolean(), forced: z.boolean() })),
  legalEntries: z.array(z.object({ kind: z.string(), stake: whole, data })),
  advice: z
    .object({
      action: z.enum(['HIT', 'STAY']),
      score: z.int32(),
      bustingOutcomes: whole,
      outcomes: whole,
      bustProbability: z.number(),
    })
    .nullable(),
  outcome: z.object({ ranking: z.array(z.array(address)), reason: z.string() }).nullable(),
}
