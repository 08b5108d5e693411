import type { Address, Hex } from 'viem'
import * as z from 'zod'
import { hubGaps } from '../adapter/hubGaps.js'
import type { LobbyEvent, LogEntry } from '../log/hubEvents.js'
import { lobbyPhases, settlementModes } from '../phases.js'
import type { GoldenMatch } from './goldenMatch.js'

type Head = Omit<GoldenMatch, 'entries'> & { lobbyId: bigint; eventCount: number; events: unknown[] }
type Flat<Event> = Event extends LobbyEvent ? Omit<Event, 'lobbyId'> & Omit<LogEntry, 'event'> : never

/** The events are checked one by one, so that a large file's first mistake is also the end of the work. */
export type GoldenSchema = {
  version: z.ZodType<{ version: number }>
  head: z.ZodType<Head>
  event: z.ZodType<Flat<LobbyEvent> & { index: number }>
}

const whole = (bits: number): z.ZodType<bigint> =>
  z
    .custom<string | number>((value) => value !== undefined, 'is missing')
    .refine((value) => !Number.isInteger(value) || Number.isSafeInteger(value), {
      error: 'must be in quotes, as a JSON number of this size loses digits',
      abort: true,
    })
    .refine(
      (value) => typeof value !== 'object' && /^\d{1,78}$/.test(`${value}`) && BigInt(value) >> BigInt(bits) === 0n,
      `must be a whole number below 2^${bits}`,
    )
    .transform((value) => BigInt(value))

const small = (bits: number): z.ZodType<number> => whole(bits).transform(Number)

function hex(size?: number): z.ZodType<Hex> {
  const error = `must be 0x and ${size ? size * 2 : 'an even number of'} hex digits`
  const fits = ({ length }: string): boolean => (size ? length === 2 + size * 2 : length % 2 === 0)
  return z
    .string(error)
    .refine((text) => fits(text) && /^0x[0-9a-f]*$/i.test(text), error)
    .transform((text) => text.toLowerCase() as Hex)
}

const oneOf = <const Name extends string>(names: readonly Name[]): z.ZodType<Name> =>
  z.enum(names, `must be one of ${names.join(', ')}`)

const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> => z.array(item, 'must be a list')

const four = <Item>(item: z.ZodType<Item>): z.ZodType<[Item, Item, Item, Item]> =>
  z.tuple([item, item, item, item], 'must be a list of four')

/**
 * Version 1 of the file. It is spelled out, and not taken from the ABI, because it may never change. It is built on
 * call, so that a bundle which reads no golden match holds no zod.
 */
export function createGoldenSchema(): GoldenSchema {
  const address: z.ZodType<Address> = hex(20)
  const [bytes, word, uint, count, id] = [hex(), hex(32), whole(256), small(32), whole(64)]
  const origin = { index: count, position: id, blockNumber: id, transactionHash: word }
  const stamp = { seq: id, digest: hex(24), timestamp: id }
  const step = { step: count, phase: oneOf(lobbyPhases) }
  const result = { gameState: bytes, recipients: listOf(address) }
  const named = <const Name extends string, Fields extends z.ZodRawShape>(name: Name, fields: Fields) =>
    z.strictObject({ name: z.literal(name), ...origin, ...stamp, ...fields })

  const events = [
    named('LobbyOpened', {
      game: address,
      token: address,
      opener: address,
      operator: address,
      provider: address,
      feeBps: small(16),
      lobbyKey: word,
      config: bytes,
      openData: bytes,
      gameState: bytes,
      invitees: listOf(address),
    }),
    named('Contributed', {
      contributionId: uint,
      participant: address,
      amount: uint,
      positionId: word,
      cumulativePot: uint,
      participantIndex: uint,
      participantStake: uint,
      participantContributions: uint,
      positionStake: uint,
      entryData: bytes,
      gameState: bytes,
    }),
    named('ActionCommitted', { ...step, actor: address, actionData: bytes, ...result }),
    named('RandomnessRequested', { step: count, requestId: uint }),
    named('RandomnessFulfilled', { ...step, requestId: uint, randomness: word, ...result }),
    named('LobbyResolved', {
      mode: oneOf(settlementModes),
      winner: address,
      fee: uint,
      distributable: uint,
      feeParties: four(address),
      feeShares: four(uint),
    }),
    named('PayoutDeferred', { winner: address, amount: uint }),
    named('PayoutClaimed', { winner: address, amount: uint }),
    named('WinningsClaimed', { claimId: word, recipient: address, amount: uint, remaining: uint, claimData: bytes }),
    named('LobbyCancelled', { actor: address, refundable: uint, cancelData: bytes }),
    named('RefundClaimed', { participant: address, amount: uint, remaining: uint }),
  ] as const

  const rules = { rulesId: z.string('must be text'), rulesVersion: small(16) }
  return {
    version: z.object({ version: count.refine((version) => version > 0, 'must be at least 1') }),
    head: z.strictObject({
      format: z.unknown(),
      version: z.unknown(),
      chainId: small(53),
      hub: address,
      rules: z.strictObject(rules, 'must be null, or hold a rulesId and a rulesVersion').nullable(),
      gaps: listOf(oneOf(hubGaps)),
      lobbyId: uint,
      eventCount: count,
      events: listOf(z.unknown()),
    }),
    event: z.discriminatedUnion('name', events, {
      error: ({ code }) => (code === 'invalid_union' ? 'must be the name of a lobby’s event' : 'must be an object'),
    }),
  }
}
