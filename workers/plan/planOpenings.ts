import type { Duty } from '../duty.js'
import { actionsForOpenings } from './actionsForOpenings.js'
import type { IdleLobby } from './loadIdleLobbies.js'
import { type ChainTime, moveDuty } from './moveDuty.js'

/** Plans starts, randomness and cancels. */
export function planOpenings(lobbies: readonly IdleLobby[], time: ChainTime): Duty[] {
  return lobbies.flatMap(({ lobby, openings, requestId, promisedAt, policy: { startDelaySeconds } }) => {
    const duties = moveDuty(lobby, time, (now) =>
      actionsForOpenings({ lobby, openings, requestId, startDelaySeconds }, now),
    )
    // Refusals from before the engine's time must not leave the duty in backoff when that time comes.
    const isAhead = promisedAt !== undefined && time.head < promisedAt && lobby.phase !== 'WAITING_RANDOMNESS'
    return isAhead ? duties.map((duty) => ({ ...duty, id: `${duty.id}-ahead` })) : duties
  })
}
