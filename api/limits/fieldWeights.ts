import { maxSeats } from '../../engine/index.js'

/** How many nodes a field counts for, by `Type.field`, where no `first` tells its cost. */
export type FieldWeights = ReadonlyMap<string, number>

const ENGINE_CALL = 25
const engineFields = 'decodedConfig offering entryStake decodedState seats seatsToAct view legalMoves outcome'

export function fieldWeights(engineCount: number): FieldWeights {
  return new Map([
    ...engineFields.split(' ').map((field) => [`Lobby.${field}`, ENGINE_CALL] as const),
    ['Lobby.runs', maxSeats],
    ['Run.words', ENGINE_CALL],
    ['Query.catalogue', engineCount],
    ['Engine.offerings', 10],
    ['Manual.chapters', 1_000],
  ])
}
