import { numberToHex, zeroAddress } from 'viem'
import type { Wait } from '../../liveness.js'
import { padAddress } from '../../padAddress.js'
import type { LobbyPhase } from '../../phases.js'
import { bothSeats, type Seat } from '../twoSeats.js'
import type { RpsConfig } from './rpsConfig.js'
import type { RpsMove } from './rpsMove.js'
import type { RpsState } from './rpsState.js'

/** Half a round: the kind of move that it takes, the seats that still owe one, and the last second to make it. */
export type RpsStage = { kind: RpsMove['kind']; owing: Seat[]; deadline: bigint }

/** `undefined` unless the match is in play. */
export function stageOf(phase: LobbyPhase, { windowSeconds }: RpsConfig, state: RpsState): RpsStage | undefined {
  if (phase !== 'WAITING_PLAYER_ACTION') return undefined
  const kind = state.commitments.includes(null) ? 'COMMIT' : 'REVEAL'
  const made = kind === 'COMMIT' ? state.commitments : state.picks
  return { kind, owing: bothSeats.filter((seat) => made[seat] === null), deadline: state.since + BigInt(windowSeconds) }
}

/** A player can be forfeited only if the other has moved. While both are silent, the match can only be abandoned. */
export function rpsWaits({ phase, config, state }: { phase: LobbyPhase; config: RpsConfig; state: RpsState }): Wait[] {
  const stage = stageOf(phase, config, state)
  if (!stage) return []
  const { owing, deadline } = stage
  const isCommit = stage.kind === 'COMMIT'
  const personal = owing.map((seat): Wait => {
    const actor = state.players[seat] ?? zeroAddress
    const forfeitAt = owing.length === 1 ? deadline : 0n
    return {
      kind: isCommit ? 'PLAYER_ACTION' : 'PLAYER_REVEAL',
      actor,
      subject: padAddress(actor),
      dueAt: 0n,
      forfeitAt,
    }
  })
  if (owing.length < 2) return personal
  const subject = numberToHex(2 * state.round - (isCommit ? 1 : 0), { size: 32 })
  return [...personal, { kind: 'TIMED_ADVANCE', actor: zeroAddress, subject, dueAt: deadline, forfeitAt: 0n }]
}
