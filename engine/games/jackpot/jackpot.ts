import { concat, keccak256, maxUint256 } from 'viem'
import { accept, type GameEngine, type LobbyContext, type Openings, reject } from '../../game/gameEngine.js'
import { padAddress } from '../../padAddress.js'
import { drawTicket } from './drawTicket.js'
import { findHolder } from './findHolder.js'
import { type JackpotConfig, jackpotConfigCodec } from './jackpotConfig.js'
import { jackpotDescriptor } from './jackpotDescriptor.js'
import { type JackpotState, jackpotStateCodec } from './jackpotState.js'
import { type JackpotView, jackpotView } from './jackpotView.js'

/** Jackpot has no moves and no liveness interface. */
export type JackpotEngine = Required<
  Omit<
    GameEngine<JackpotConfig, JackpotState, never, JackpotView>,
    'contracts' | 'transcript' | 'applyLiveness' | 'waits' | 'forcedMove' | 'isUndo' | 'dealerOf' | 'legalEntries'
  >
>

const minWindowSeconds = 5n
const maxSecondsToClose = 365n * 86_400n
const minEntrants = 2
const randomnessTimeout = 3_600n

function refuseMove(): never {
  throw new TypeError('Jackpot has no moves.')
}

function openings({
  lobby,
  config,
  state,
}: {
  lobby: LobbyContext
  config: JackpotConfig
  state: JackpotState
}): Openings {
  if (lobby.phase === 'WAITING_RANDOMNESS') return { cancelAt: state.since + randomnessTimeout }
  if (lobby.phase !== 'WAITING_FOR_PLAYERS') return {}
  return lobby.participantCount < minEntrants ? { cancelAt: config.closesAt } : { startAt: config.closesAt }
}

/**
 * Jackpot: anyone stakes while the window is open, and one ticket, drawn from all the units staked, takes the pot.
 *
 * @example
 * const config = jackpot.codecs.config.encode({ opensAt: now, closesAt: now + 3600n, minimumStake: 1n, admin })
 */
export const jackpot: JackpotEngine = {
  descriptor: jackpotDescriptor,
  codecs: { config: jackpotConfigCodec, state: jackpotStateCodec, move: { encode: refuseMove, decode: refuseMove } },
  fieldKinds: { ticket: 'SETTLEMENT', winner: 'SETTLEMENT' },

  open({ lobby, config, timestamp }) {
    const { opensAt, closesAt, minimumStake } = config
    if (closesAt < opensAt + minWindowSeconds) {
      return reject(`A window from ${opensAt} to ${closesAt} is below ${minWindowSeconds} s.`)
    }
    if (closesAt <= timestamp) return reject(`The window closed at ${closesAt}.`)
    if (closesAt > timestamp + maxSecondsToClose) return reject(`The close at ${closesAt} is over 365 days away.`)
    if (minimumStake < 1n) return reject('The minimum stake must be at least 1.')
    const key = keccak256(concat([padAddress(lobby.token), jackpotConfigCodec.encode(config)]))
    return accept({ key, state: { since: timestamp, ticket: 0n, winner: null } })
  },

  enter({ lobby, config, state, timestamp }, { entrant, stake }) {
    if (lobby.phase !== 'WAITING_FOR_PLAYERS') return reject(`Nobody may enter in ${lobby.phase}.`)
    if (timestamp < config.opensAt) return reject(`The window opens at ${config.opensAt}.`)
    if (timestamp >= config.closesAt) return reject(`The window closed at ${config.closesAt}.`)
    if (stake < config.minimumStake) return reject(`The stake is at least ${config.minimumStake}, not ${stake}.`)
    if (lobby.pot + stake > maxUint256) return reject(`A stake of ${stake} would overflow the pot.`)
    return accept({ positionId: padAddress(entrant), state })
  },

  start({ lobby, config, state, timestamp }) {
    if (lobby.phase !== 'WAITING_FOR_PLAYERS') return reject(`A draw cannot start in ${lobby.phase}.`)
    if (timestamp < config.closesAt) return reject(`The window is open until ${config.closesAt}.`)
    if (lobby.participantCount < minEntrants) return reject(`A draw takes at least ${minEntrants} entrants.`)
    return accept({ state: { ...state, since: timestamp }, phase: 'WAITING_RANDOMNESS', recipients: [] })
  },

  applyMove: () => reject('Jackpot has no moves.'),

  applyRandomness({ lobby, ledger, timestamp }, randomness) {
    if (lobby.phase !== 'WAITING_RANDOMNESS') return reject(`No randomness is awaited in ${lobby.phase}.`)
    if (lobby.pot === 0n) return reject('An empty pot has no tickets.')
    const ticket = drawTicket(randomness, lobby.pot)
    const winner = findHolder(ledger, lobby.contributionCount, ticket)
    if (!winner) return reject(`The ledger has no holder of ticket ${ticket}.`)
    return accept({ state: { since: timestamp, ticket, winner }, phase: 'RESOLVED', recipients: [winner] })
  },

  canCancel(ctx, { actor }) {
    const { lobby, config, timestamp } = ctx
    if (lobby.phase === 'WAITING_FOR_PLAYERS' && timestamp < config.closesAt) return actor === config.admin
    const { cancelAt } = openings(ctx)
    return cancelAt !== undefined && timestamp >= cancelAt
  },

  quoteClaim: () => reject('Jackpot has no claims: its winner is paid at once.'),

  openings,

  configure: ({ stake, clockSeconds, opener, now }) => ({
    opensAt: now,
    closesAt: now + BigInt(clockSeconds),
    minimumStake: stake > 0n ? stake : 1n,
    admin: opener,
  }),
  offeringOf: ({ opensAt, closesAt }) =>
    jackpotDescriptor.offerings.find(({ clocks }) => clocks.includes(Number(closesAt - opensAt)))?.id,
  entryStake: ({ minimumStake }) => minimumStake,
  seats: () => [],
  seatsToAct: () => [],
  legalMoves: () => [],
  view: jackpotView,
  outcome: ({ lobby, state: { winner } }) =>
    lobby.phase === 'RESOLVED' && winner ? { ranking: [[winner]], reason: 'DRAWN' } : undefined,
}
