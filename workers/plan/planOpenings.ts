import type { Duty } from '../duty.js'
import { actionsForOpenings } from './actionsForOpenings.js'
import type { IdleLobby } from './loadIdleLobbies.js'
import { type ChainTime, moveDuty } from './moveDuty.js'

const AHEAD_PROBE_SECONDS = 600

/** Plans starts, randomness and cancels. */
export function planOpenings(lobbies: readonly IdleLobby[], time: ChainTime): Duty[] {
  return lobbies.flatMap(({ lobby, openings, requestId, promisedAt, policy: { startDelaySeconds } }) => {
    const duties = moveDuty(lobby, time, (now) =>
      actionsForOpenings({ lobby, openings, requestId, startDelaySeconds }, now),
    )
    // Before the engine's time a refusal is expected, and must not leave the duty in backoff when that time comes.
    const isAhead = promisedAt !== undefined && time.next < promisedAt && lobby.phase !== 'WAITING_RANDOMNESS'
    const asProbe = { id: `lobby-${lobby.id}-ahead`, probeSeconds: AHEAD_PROBE_SECONDS }
    return isAhead ? duties.map((duty) => ({ ...duty, ...asProbe })) : duties
  })
}
