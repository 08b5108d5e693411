import { maxSeats, serverEngines } from '../../engine/index.js'

export type Args = Record<string, unknown>

export type FieldWeight = {
  /** How many items it counts as giving, where no `first` tells. */
  items?: number
  /** The nodes that it costs whatever is read of it. */
  toll?(args: Args): number
}

/** By `Type.field`. */
export type FieldWeights = ReadonlyMap<string, FieldWeight>

const ENGINE_CALL = 25
/** What they count as together, so that a release with more of them refuses no query that an earlier one took. */
const BUILT_IN_ENGINES = 3
const MOST_DEALS = 10
/** The largest bracket has 63 matches in six rounds. */
const BRACKET = { players: 64, rounds: 6, matchesPerRound: 11, lobbiesPerMatch: 3 }
/** A lobby's log is read, and folded. */
const TIME_TRAVEL = 5_000
/** Many players or days are added up for each page. */
const AGGREGATE = 10_000
/** A list that is worked out for one account. */
const ACCOUNT_LIST = 25
/** Engines are asked about the waiting lobbies, and not only about those of the page. */
const JOINABLE = 1_000 * ENGINE_CALL

const isGiven = (value: unknown): boolean => value !== undefined && value !== null
const filterToll = ({ where }: Args): number => (isGiven((where as Args | undefined)?.joinableBy) ? JOINABLE : 0)

const each = (type: string, fields: string, weight: FieldWeight): [string, FieldWeight][] =>
  fields.split(' ').map((field) => [`${type}.${field}`, weight])

export function fieldWeights(engineCount: number): FieldWeights {
  const engineCall = { items: ENGINE_CALL }
  return new Map<string, FieldWeight>([
    ...each('Lobby', 'decodedConfig offering entryStake decodedState seats seatsToAct view legalMoves', engineCall),
    ...each('Lobby', 'outcome startableAt cancellableAt advice', engineCall),
    ['Step.move', engineCall],
    ['Lobby.runs', { items: maxSeats }],
    ['Lobby.deals', { items: MOST_DEALS }],
    ['Lobby.viewer', { items: 1 }],
    ['Run.words', engineCall],
    ...each('Viewer', 'seat isTurn canJoin joinCall legalMoves legalEntries', engineCall),
    ['Viewer.collectables', { items: 10 }],
    ['Query.catalogue', { items: BUILT_IN_ENGINES + Math.max(engineCount - serverEngines.length, 0) }],
    ['Engine.offerings', { items: 10 }],
    ['Manual.chapters', { items: 1_000 }],
    ['Query.lobby', { toll: ({ atStep, atBlock }) => (isGiven(atStep) || isGiven(atBlock) ? TIME_TRAVEL : 0) }],
    ['Query.lobbies', { toll: filterToll }],
    ...each('Query', 'leaderboard dailyTotals', { toll: () => AGGREGATE }),
    ['Player.lobbies', { toll: (args) => ACCOUNT_LIST + filterToll(args) }],
    ...each('Player', 'waitingLobbies collectables totals tournaments profiles', { toll: () => ACCOUNT_LIST }),
    ...each('Tournament', 'entrants standings prizes', { items: BRACKET.players }),
    ['Tournament.rounds', { items: BRACKET.rounds }],
    ['TournamentRound.matches', { items: BRACKET.matchesPerRound }],
    ['TournamentMatch.lobbies', { items: BRACKET.lobbiesPerMatch }],
    ['Tournament.viewer', { items: 1 }],
    ['Subscription.lobbies', { toll: filterToll }],
    ['DivergencesUpdate.divergences', { items: 100 }],
  ])
}
