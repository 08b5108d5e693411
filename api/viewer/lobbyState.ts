import { isLive, type Settlement, type Wait } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import type { Observation } from '../loaders/loadObservations.js'
import { pastWaits } from './pastAnswers.js'
import type { Lobby } from './sources.js'

// What several fields need to know of a lobby, whether it is of the present or the past.

/** The observer's row, if it is about this very state. */
export async function observationOf(lobby: Lobby, { loaders }: Context): Promise<Observation | undefined> {
  const observation = lobby.past ? undefined : await loaders.observation.load(lobby.id)
  return observation?.stateDigest === lobby.stateDigest ? observation : undefined
}

export function isUsable(observation: Observation | undefined): observation is Observation {
  return observation !== undefined && !observation.pending && observation.problem === null
}

export async function waitsOf(lobby: Lobby, context: Context): Promise<Wait[] | null> {
  if (!isLive(lobby.phase)) return []
  if (lobby.past) return pastWaits(lobby, context)
  const observation = await observationOf(lobby, context)
  return isUsable(observation) ? observation.waits : null
}

export async function settlementOf({ id, phase, past }: Lobby, { loaders }: Context): Promise<Settlement | undefined> {
  if (past) return past.settlement
  return phase === 'RESOLVED' ? loaders.settlement.load(id) : undefined
}
