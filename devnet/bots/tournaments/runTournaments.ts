import type { Logger } from 'pino'
import { type Address, encodeFunctionData } from 'viem'
import { createRpc } from '../../../chain/createRpc.js'
import { tournamentsAbi as abi, decodeContext, isLive } from '../../../engine/index.js'
import { describeError } from '../../../engine/printable.js'
import { type Bot, CallRefused, createBot } from '../createBot.js'
import { readClock, readScope } from '../readLobbies.js'
import type { BotOptions } from '../runBots.js'
import { pause, TOKEN_UNIT } from '../tableMatch.js'
import { createTournament } from './createTournament.js'
import { decideEntries, needsAnother } from './decideEntries.js'
import { type BotMatch, decideMatchCall } from './decideMatchCall.js'
import type { Fixture } from './fixtures.js'
import { followTournaments } from './followTournaments.js'
import { showUpSecondsAfter } from './pace.js'
import type { SeenTournament, TournamentChain } from './readTournaments.js'

type Options = Omit<BotOptions, 'scripts'> & { tournaments: Address; fixtures: readonly Fixture[] }

/** A fixture, with its game's contract and the bots who play that game. */
type Series = { fixture: Fixture; game: Address; bots: readonly Bot[] }

const PLAYING_POLL_MS = 400
const WAITING_POLL_MS = 1000
const LONGEST_RETRY_MS = 30_000
/** Doubles with each failure in a row. */
const FIRST_RETRY_MS = 3000
/** Three rounds of three lobbies each. */
const MOST_STAKES = 9n

async function join(
  chain: TournamentChain,
  bot: Bot,
  { id, entryFee }: SeenTournament,
  { stake }: Fixture,
): Promise<void> {
  const stakes = stake * TOKEN_UNIT * MOST_STAKES
  await bot.equip(entryFee + stakes, chain.tournaments)
  if (stakes > 0n) await bot.equip(stakes)
  await bot.send(chain.tournaments, encodeFunctionData({ abi, functionName: 'join', args: [id] }))
}

/** Makes one call at most, and says whether the match is in play. */
async function playOn(chain: TournamentChain, at: BotMatch, uptimeSeconds: number, log: Logger): Promise<boolean> {
  const scope = await readScope(chain, at.match.lobbyId)
  const { id, phase } = scope.lobby
  if (!isLive(phase)) return false
  const call = decideMatchCall(at, decodeContext(at.fixture.engine, scope), uptimeSeconds)
  await call?.by.send(chain.hub, call.data).catch((error) => {
    if (!(error instanceof CallRefused)) throw error
    log.debug(`The call of ${call.by.address} to lobby ${id} was refused: ${error.message}`)
  })
  return phase !== 'WAITING_FOR_PLAYERS'
}

function announceEnds(before: readonly SeenTournament[], after: readonly SeenTournament[], log: Logger): void {
  for (const { id, status, entrants } of after) {
    if (status !== 'FINISHED' || !before.some((one) => one.id === id && one.status !== status)) continue
    log.info(`Tournament ${id} is won by ${entrants.find(({ place }) => place === 1)?.player}`)
  }
}

async function organise(chain: TournamentChain, series: readonly [Series, ...Series[]], log: Logger): Promise<void> {
  const organiser = createBot(chain, 'tournament.organiser')
  const readRecent = followTournaments(chain, organiser.address)
  const indexOf = (seen?: SeenTournament): number =>
    series.findIndex(({ game, fixture }) => game === seen?.game && fixture.size === seen.size)
  const startedAt = performance.now()
  const uptimeSeconds = (): number => (performance.now() - startedAt) / 1000
  let seen: readonly SeenTournament[] = []
  /** The last reading at which all that could be created or joined was. */
  let settled: readonly SeenTournament[] | undefined

  async function createAndJoin(recent: readonly SeenTournament[]): Promise<void> {
    if (needsAnother(recent)) {
      const next = series[(indexOf(recent.at(-1)) + 1) % series.length] ?? series[0]
      return createTournament(chain, organiser, { ...next, showUpSeconds: showUpSecondsAfter(uptimeSeconds()) })
    }
    const { timestamp } = await readClock(chain)
    for (const tournament of recent) {
      const own = series[indexOf(tournament)]
      if (!own) continue
      for (const bot of decideEntries(tournament, recent, own.bots, timestamp))
        await join(chain, bot, tournament, own.fixture)
    }
  }

  /** Says whether any match is in play. The matches come first, as their clocks are running. */
  async function takeTurn(): Promise<boolean> {
    const recent = await readRecent()
    announceEnds(seen, recent, log)
    seen = recent
    let isPlaying = false
    for (const tournament of recent) {
      const own = series[indexOf(tournament)]
      for (const match of tournament.openMatches) {
        if (own && (await playOn(chain, { ...own, tournament, match }, uptimeSeconds(), log))) isPlaying = true
      }
    }
    if (recent !== settled) await createAndJoin(recent)
    settled = recent
    return isPlaying
  }

  let retryMs = FIRST_RETRY_MS
  while (!chain.signal.aborted) {
    try {
      await pause((await takeTurn()) ? PLAYING_POLL_MS : WAITING_POLL_MS, chain.signal)
      retryMs = FIRST_RETRY_MS
    } catch (error) {
      if (chain.signal.aborted) return
      log.warn(`The bots of the tournaments will try again: ${describeError(error)}`)
      await pause(retryMs, chain.signal)
      retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS)
    }
  }
}

/**
 * Keeps a tournament under way on a local chain, and the next one open. The bots create, join, enter and move, and the
 * keeper does the rest. All that they know is on the chain, so a restart picks up. Resolves when `signal` aborts.
 */
export async function runTournaments({ rpcUrl, games, fixtures, signal, log, ...rest }: Options): Promise<void> {
  if (signal.aborted) return
  const rpc = createRpc({ urls: [rpcUrl], log })
  signal.addEventListener('abort', () => rpc.close(), { once: true })
  const chain = { ...rest, rpc, signal: AbortSignal.any([signal]) }
  const [first, ...others] = fixtures.flatMap((fixture): Series[] => {
    const game = games[fixture.game]
    const botAt = (index: number): Bot => createBot(chain, `tournament.${fixture.game}.${index}`)
    return game ? [{ fixture, game, bots: Array.from({ length: fixture.size }, (_, index) => botAt(index)) }] : []
  })
  if (first) await organise(chain, [first, ...others], log)
}
