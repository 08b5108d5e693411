import { type Hex, maxUint256, numberToHex, zeroHash } from 'viem'
import { splitPot } from '../fee.js'
import { accept, type GameEngine, type Openings, reject } from '../game/gameEngine.js'
import { findDueWait } from '../liveness.js'
import { padAddress } from '../padAddress.js'
import type { LobbyPhase } from '../phases.js'
import { applyTableMove, rootOf, type TableContext } from './applyTableMove.js'
import type { RunRules, TableConfig } from './runRules.js'
import { runTranscript } from './runTranscript.js'
import { createTableCodec, maxSeats, type TableSeat, type TableState } from './tableState.js'
import { concludeStep, foldRandomness, rankSeats, seatsThatAre, tableWaits } from './tableSteps.js'
import { type TranscriptMove, transcriptMoveCodec } from './transcriptMove.js'

/** `run` is the settled result or, with the context's transcripts, the run so far. Without either it is `null`. */
export type TableView<RunView> = { round: number; rounds: number; seats: (TableSeat & { run: RunView | null })[] }

type Parts<Config, Run, RunView> = GameEngine<Config, TableState<Run>, TranscriptMove, TableView<RunView>>

export type TranscriptEngine<Config, Run, RunView> = Omit<Parts<Config, Run, RunView>, 'transcript'> &
  Required<Pick<Parts<Config, Run, RunView>, 'applyLiveness' | 'waits' | 'openings' | 'forcedMove'>> & {
    transcript: RunRules<Config, Run>
  }

export type TranscriptGame<Config, Run, RunView> = Pick<
  Parts<Config, Run, RunView>,
  'descriptor' | 'configure' | 'offeringOf'
> & {
  /** Its `decode` throws for whatever the contract refuses in the game's own words. */
  config: Parts<Config, Run, RunView>['codecs']['config']
  rules: RunRules<Config, Run>
  /** What a client shows of a run, as plain data. */
  viewRun(run: Run, config: Config): RunView
  /** Some sensible packets, at least one: nobody could list them all. `run` is absent if the caller has no transcript. */
  suggestPackets(run: Run | undefined, config: Config): Hex[]
}

const limits = { minClockSeconds: 5, maxRounds: 32, maxStake: maxUint256 / 4n }
const cancelTimeouts: Partial<Record<LobbyPhase, bigint>> = { WAITING_FOR_PLAYERS: 86_400n, WAITING_RANDOMNESS: 3600n }

function whyNotTable({ requiredStake, clockSeconds, seats, rounds }: TableConfig): string | undefined {
  if (seats < 2 || seats > maxSeats) return `A match has 2 to ${maxSeats} seats, not ${seats}.`
  if (rounds < 1 || rounds > limits.maxRounds) return `A match has 1 to ${limits.maxRounds} rounds, not ${rounds}.`
  if (clockSeconds < limits.minClockSeconds) return `A clock of ${clockSeconds} s is below ${limits.minClockSeconds} s.`
  return requiredStake > limits.maxStake ? `Four stakes of ${requiredStake} would overflow the pot.` : undefined
}

function openings({
  lobby,
  config,
  state,
}: {
  lobby: { phase: LobbyPhase }
  config: TableConfig
  state: TableState<unknown>
}): Openings {
  const timeout = cancelTimeouts[lobby.phase]
  const isFull = lobby.phase === 'WAITING_FOR_PLAYERS' && state.seats.length === config.seats
  return { ...(isFull && { startAt: state.since }), ...(timeout && { cancelAt: state.since + timeout }) }
}

/**
 * The whole engine of a transcript game, from the rules of one run. It mirrors `TranscriptGame.sol`.
 *
 * @example
 * export const maze = createTranscriptEngine({ descriptor, config, rules, viewRun, suggestPackets, configure, offeringOf })
 */
export function createTranscriptEngine<Config extends TableConfig, Run, RunView>(
  game: TranscriptGame<Config, Run, RunView>,
): TranscriptEngine<Config, Run, RunView> {
  const { descriptor, configure, offeringOf, rules, viewRun, suggestPackets } = game
  const score = (run: Run): number => rules.score(run)
  const stateCodec = createTableCodec<Run>({ encode: (run) => rules.pack(run), decode: (word) => rules.unpack(word) })

  function runOf(ctx: TableContext<Config, Run>, seat: number): Run | undefined {
    const words = ctx.transcripts?.[seat]?.words ?? []
    const soFar = (): Run => runTranscript(rules, { config: ctx.config, root: rootOf(ctx, seat), words }).run
    return ctx.state.results[seat] ?? (words.length > 0 ? soFar() : undefined)
  }

  function seatsToAct({ lobby, state, transcripts }: TableContext<Config, Run>): number[] {
    if (lobby.phase === 'WAITING_PLAYER_ACTION') return seatsThatAre(state, 'RUNNING')
    return lobby.phase === 'IN_PROGRESS' && transcripts ? seatsThatAre(state, 'FINISHED') : []
  }

  return {
    descriptor,
    codecs: { config: game.config, state: stateCodec, move: transcriptMoveCodec },
    fieldKinds: { folds: 'FOLD', results: 'SETTLEMENT' },
    transcript: rules,

    open({ config, timestamp }) {
      const problem = whyNotTable(config)
      return problem
        ? reject(problem)
        : accept({ key: zeroHash, state: { since: timestamp, round: 0, seats: [], folds: [], results: [] } })
    },

    enter(ctx, { entrant, stake }) {
      const { lobby, config, state } = ctx
      const seat = state.seats.length
      if (lobby.phase !== 'WAITING_FOR_PLAYERS') return reject(`Nobody may enter in ${lobby.phase}.`)
      if (state.seats.some(({ player }) => player === entrant)) return reject(`${entrant} already has a seat.`)
      if (seat === config.seats) return reject('Every seat is taken.')
      if (stake !== config.requiredStake) return reject(`The stake is ${config.requiredStake}, not ${stake}.`)
      const seats = [...state.seats, { player: entrant, status: 'RUNNING', packets: 0 } as const]
      const seated = { ...state, seats, folds: [...state.folds, rootOf(ctx, seat)], results: [...state.results, null] }
      return accept({ positionId: numberToHex(seat, { size: 32 }), state: seated })
    },

    start({ lobby, config, state, timestamp }) {
      if (lobby.phase !== 'WAITING_FOR_PLAYERS') return reject(`A match cannot start in ${lobby.phase}.`)
      if (state.seats.length < config.seats) return reject('A seat is still empty.')
      return accept({ state: { ...state, since: timestamp }, phase: 'WAITING_RANDOMNESS', recipients: [] })
    },

    applyMove(ctx, call) {
      const moved = applyTableMove(rules, ctx, call)
      return moved.ok ? concludeStep(ctx, moved.value, score) : moved
    },

    applyLiveness(ctx, call) {
      const { lobby, config, state, timestamp } = ctx
      const wait = findDueWait(tableWaits({ phase: lobby.phase, config, state }), call, timestamp)
      if (!wait) return reject(`No wait is open to a ${call.action} of ${call.subject} at ${timestamp}.`)
      const seats = state.seats.map((one): TableSeat => {
        if (call.action === 'SKIP') return one.player === wait.actor ? { ...one, status: 'FINISHED' } : one
        return one.status === 'FINISHED' ? { ...one, status: 'VOID' } : one
      })
      return concludeStep(ctx, { ...state, seats }, score)
    },

    applyRandomness(ctx, randomness) {
      if (ctx.lobby.phase !== 'WAITING_RANDOMNESS') return reject(`Nothing waits for randomness in ${ctx.lobby.phase}.`)
      return concludeStep(ctx, foldRandomness(ctx.state, ctx.config, randomness), score)
    },

    canCancel(ctx, { actor }) {
      const { cancelAt } = openings(ctx)
      const isOpener = ctx.lobby.phase === 'WAITING_FOR_PLAYERS' && actor === ctx.lobby.opener
      return isOpener || (cancelAt !== undefined && ctx.timestamp >= cancelAt)
    },

    quoteClaim({ lobby, state }, { claimId }) {
      const [winners = []] = rankSeats(state, score)
      if (lobby.phase !== 'RESOLVED' || winners.length < 2) return reject('Only a tie has claims.')
      const recipient = winners.find((player) => padAddress(player) === claimId)
      if (!recipient) return reject(`The claim id ${claimId} names no winner.`)
      const [{ distributable }, count] = [splitPot(lobby.pot, lobby.feeBps), BigInt(winners.length)]
      return accept({
        recipient,
        amount: distributable / count + (recipient === winners[0] ? distributable % count : 0n),
      })
    },

    waits: tableWaits,
    openings,
    configure,
    offeringOf,
    entryStake: ({ requiredStake }) => requiredStake,
    seats: ({ config, state }) => Array.from({ length: config.seats }, (_, seat) => state.seats[seat]?.player ?? null),
    seatsToAct,

    legalMoves(ctx, { seat }) {
      if (seat === null || !seatsToAct(ctx).includes(seat)) return []
      const [run, words = []] = [runOf(ctx, seat), ctx.transcripts?.[seat]?.words]
      const settle: TranscriptMove = { kind: 'SETTLE', seat, words }
      if (ctx.lobby.phase === 'IN_PROGRESS') return [settle]
      const commits = suggestPackets(run, ctx.config).map(
        (packet): TranscriptMove => ({ kind: 'COMMIT', seat, packet }),
      )
      return [...(run !== undefined && rules.endOf(run) !== null ? [settle] : commits), { kind: 'RETIRE', seat }]
    },

    forcedMove: ({ lobby, state }, seat) =>
      lobby.phase === 'WAITING_PLAYER_ACTION' && state.seats[seat]?.status === 'RUNNING'
        ? { kind: 'RETIRE', seat }
        : undefined,

    view(ctx) {
      const seats = ctx.state.seats.map((one, seat) => {
        const run = runOf(ctx, seat)
        return { ...one, run: run === undefined ? null : viewRun(run, ctx.config) }
      })
      return { round: ctx.state.round, rounds: ctx.config.rounds, seats }
    },

    outcome({ lobby, state }) {
      if (lobby.phase !== 'RESOLVED') return undefined
      return {
        ranking: rankSeats(state, score),
        reason: seatsThatAre(state, 'VOID').length > 0 ? 'TIMED_OUT' : 'SETTLED',
      }
    },
  }
}
