import { decodeAbiParameters, encodeAbiParameters, type Hex, zeroHash } from 'viem'
import { accept, type GameEngine, type LobbyContext, type Openings, reject } from '../../game/gameEngine.js'

export type TournamentDrawConfig = { tournamentId: bigint }

export type TournamentDrawState = {
  /** The time of the opening, then of the last step. */
  since: bigint
  /** Zero until it arrives. */
  randomness: Hex
}

const configWords = [{ type: 'uint256' }] as const
const stateWords = [{ type: 'uint64' }, { type: 'bytes32' }] as const
const randomnessTimeout = 3_600n
const noPlayers = "A tournament's draw has no players."

function refuse(): never {
  throw new TypeError(noPlayers)
}

function openings({ lobby, state }: { lobby: LobbyContext; state: TournamentDrawState }): Openings {
  return lobby.phase === 'WAITING_RANDOMNESS' ? { cancelAt: state.since + randomnessTimeout } : {}
}

/**
 * The lobby through which a tournament gets its randomness. It has no offering, as there is nothing to play. Its
 * contract lets only `Tournaments` open it, whose address an engine cannot know, so `open` takes any opener.
 */
export const tournamentDraw: GameEngine<TournamentDrawConfig, TournamentDrawState, never> = {
  descriptor: {
    rulesId: 'tournament-draw',
    rulesVersion: 1,
    build: '1.0.0',
    name: { en: 'Tournament draw' },
    offerings: [],
  },
  codecs: {
    config: {
      encode: ({ tournamentId }) => encodeAbiParameters(configWords, [tournamentId]),
      decode: (data) => ({ tournamentId: decodeAbiParameters(configWords, data)[0] }),
    },
    state: {
      encode: ({ since, randomness }) => encodeAbiParameters(stateWords, [since, randomness]),
      decode(data) {
        const [since, randomness] = decodeAbiParameters(stateWords, data)
        return { since, randomness }
      },
    },
    move: { encode: refuse, decode: refuse },
  },

  open: ({ timestamp }) => accept({ key: zeroHash, state: { since: timestamp, randomness: zeroHash } }),
  enter: () => reject(noPlayers),
  start: ({ timestamp }) =>
    accept({ state: { since: timestamp, randomness: zeroHash }, phase: 'WAITING_RANDOMNESS', recipients: [] }),
  applyMove: () => reject(noPlayers),
  applyRandomness: ({ timestamp }, randomness) =>
    accept({ state: { since: timestamp, randomness }, phase: 'RESOLVED', recipients: [] }),
  canCancel(ctx) {
    const { cancelAt } = openings(ctx)
    return cancelAt !== undefined && ctx.timestamp >= cancelAt
  },
  quoteClaim: () => reject(noPlayers),

  openings,

  configure: refuse,
  offeringOf: () => undefined,
  entryStake: () => 0n,
  seats: () => [],
  seatsToAct: () => [],
  legalMoves: () => [],
  view: ({ lobby, config, state }) => ({ ...config, randomness: lobby.phase === 'RESOLVED' ? state.randomness : null }),
  outcome: ({ lobby }) => (lobby.phase === 'RESOLVED' ? { ranking: [], reason: 'DRAWN' } : undefined),
}
