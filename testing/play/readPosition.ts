import type { Address } from 'viem'
import type { GameContext, GameEngine, Openings, Wait } from '../../engine/index.js'
import { type Call, contextAt, type Position } from './position.js'

// What the engine says of a position, for choosing calls. A member that throws says nothing here: a check reports it.

type Reading<T> = (engine: GameEngine, ctx: GameContext<unknown, unknown>) => T

export function read<T>(position: Position, fallback: T, reading: Reading<T | undefined>, time?: bigint): T {
  try {
    return reading(position.table.engine, contextAt(position, time)) ?? fallback
  } catch {
    return fallback
  }
}

export const waitsOf = (position: Position): Wait[] =>
  read(position, [], (engine, { lobby, config, state }) => engine.waits?.({ phase: lobby.phase, config, state }))

export const openingsOf = (position: Position): Openings =>
  read(position, {}, (engine, { lobby, config, state }) => engine.openings?.({ lobby, config, state }))

export const seatsOf = (position: Position): readonly (Address | null)[] =>
  read(position, [], (engine, ctx) => engine.seats(ctx))

export const entryStakeOf = (position: Position): bigint =>
  read(position, 0n, (engine, { config }) => engine.entryStake(config))

export const dealerOf = (position: Position): Address | undefined =>
  read<Address | undefined>(position, undefined, (engine, { config }) => engine.dealerOf?.(config))

/** Every legal move of every seat to act at `time`. */
export function legalCalls(position: Position, time: bigint): Call[] {
  const list: Reading<Call[]> = (engine, ctx) =>
    engine.seatsToAct(ctx).flatMap((seat) => {
      const actor = engine.seats(ctx)[seat]
      if (!actor) return []
      return engine.legalMoves(ctx, { seat, secret: position.table.secrets[seat] }).map((move, choice) => {
        return { label: 'move', hook: 'onPlayerAction', actor, time, data: engine.codecs.move.encode(move), choice }
      })
    })
  return read(position, [], list, time)
}

/** Every entry that a seat may buy at `time`. */
export function legalEntryCalls(position: Position, time: bigint): Call[] {
  if (!position.table.engine.legalEntries) return []
  const list: Reading<Call[]> = (engine, ctx) =>
    engine.seats(ctx).flatMap((actor, seat) => {
      if (!actor) return []
      const entries = engine.legalEntries?.(ctx, { seat, secret: position.table.secrets[seat] }) ?? []
      return entries.map(
        ({ stake, data }): Call => ({ label: 'legal entry', hook: 'onEntry', actor, time, stake, data }),
      )
    })
  return read(position, [], list, time)
}

export const HOUR = 3600n
export const DAY = 24n * HOUR
export const YEAR = 366n * DAY

/** The engine has no member for when entries open and close, so any number in the config that is a near time counts. */
function timesIn(config: unknown, now: bigint): bigint[] {
  const numbers = Object.values(Object(config)).filter((value) => typeof value === 'bigint' || Number.isInteger(value))
  return numbers.map((value) => BigInt(value as number)).filter((time) => time > now - YEAR && time < now + 2n * YEAR)
}

/** Now, the seconds around each deadline, and three times that are long after, in order. */
export function momentsOf(position: Position): bigint[] {
  const { time: now } = position
  const { startAt, cancelAt } = openingsOf(position)
  const deadlines = [
    ...waitsOf(position).flatMap(({ dueAt, forfeitAt }) => [dueAt, forfeitAt]),
    ...[startAt, cancelAt],
    ...read(position, [], (_, { config }) => timesIn(config, now)),
  ].filter((deadline) => typeof deadline === 'bigint')
  const moments = [now, ...deadlines.flatMap((at) => [at - 1n, at, at + 1n]), now + HOUR, now + DAY, now + YEAR]
  return [...new Set(moments)].filter((time) => time >= now).sort((a, b) => Number(a - b))
}
