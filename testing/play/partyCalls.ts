import type { Address, Hex } from 'viem'
import { type GameContext, isLive } from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'
import type { Random } from './createRandom.js'
import { type Call, contextAt, type Position } from './position.js'

/** An entry if it has a `stake`, and otherwise an action. */
export type PartyCall = { actor: Address; data: Hex; stake?: bigint }

/**
 * The calls that an engine does not list, such as a dealer's or a sponsor's. Matches branch and are played again, so
 * both members must answer from their arguments alone.
 */
export type Parties<Config = unknown, State = unknown> = {
  /** What to try, while the lobby takes a start or actions, before the suite's own calls. The first that the engine accepts is played. */
  plays(ctx: GameContext<Config, State>, random: Random): readonly PartyCall[]
  /** In a live lobby, calls that are put to the engine and the contract, and never played. */
  probes?(ctx: GameContext<Config, State>, random: Random): readonly PartyCall[]
}

/** The author's plays or probes at this position. There are none without the option. */
export function partyCalls(position: Position, member: keyof Parties, time: bigint, random: Random): Call[] {
  const { parties } = position.table
  const { phase } = position.lobby
  if (!parties || !isLive(phase) || (member === 'plays' && phase === 'WAITING_RANDOMNESS')) return []
  try {
    return (parties[member]?.(contextAt(position, time), random) ?? []).map(({ actor, data, stake }): Call => {
      const call = { actor: actor.toLowerCase() as Address, data: data.toLowerCase() as Hex, time }
      if (stake === undefined) return { ...call, label: "party's action", hook: 'onPlayerAction' }
      return { ...call, label: "party's entry", hook: 'onEntry', stake }
    })
  } catch (cause) {
    throw new SetupError(`parties.${member} fails after call ${position.depth}: ${describeError(cause)}`, { cause })
  }
}
