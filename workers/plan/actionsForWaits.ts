import { type Address, zeroAddress } from 'viem'
import { isPast, type Wait } from '../../engine/index.js'
import type { Action } from '../duty.js'

export type WaitsNow = {
  waits: readonly Wait[]
  /** How often each player has been skipped since their own last move, if that is known yet. */
  skips: ReadonlyMap<Address, number> | undefined
  maxSkips: number
}

/**
 * The calls that would unblock these waits at `now`, best first. A forfeit ends the match, so it wins over a skip.
 * It goes by the deadlines alone, and never by a wait's kind or by what a game says that it supports.
 */
export function actionsForWaits({ waits, skips, maxSkips }: WaitsNow, now: bigint): Action[] {
  const forfeits = waits
    .filter(({ actor, forfeitAt }) => actor !== zeroAddress && isPast(forfeitAt, now))
    .map(({ actor }): Action => ({ kind: 'forfeit', player: actor }))

  // Skipping for ever would play out an abandoned match at our cost. Once the forfeit is due, a skip is only the
  // fallback for a game that refuses it. With no count, the forfeit is the safe one to wait for.
  const awaitsForfeit = ({ actor, forfeitAt }: Wait): boolean =>
    forfeitAt !== 0n && !isPast(forfeitAt, now) && (!skips || (skips.get(actor) ?? 0) >= maxSkips)

  const nudges = waits
    .filter((wait) => isPast(wait.dueAt, now) && (wait.actor === zeroAddress || !awaitsForfeit(wait)))
    .map(
      ({ actor, subject }): Action =>
        actor === zeroAddress ? { kind: 'advance', subject } : { kind: 'skip', player: actor, subject },
    )

  return [...forfeits, ...nudges]
}
