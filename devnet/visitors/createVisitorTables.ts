import type { Logger } from 'pino'
import type { Address, Hex } from 'viem'
import { type BonesState, bones, decodeContext, isLive } from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import { chooseBonesMove } from '../bots/chooseBonesMove.js'
import { type BotChain, createBot } from '../bots/createBot.js'
import { playingPushflip } from '../bots/pushflipTactics.js'
import { readLobbyGame, readScope, recentLobbies } from '../bots/readLobbies.js'
import { equipBots, type Opened, openLobby, pause, playOut, type SeatedTable, seatBots } from '../bots/tableMatch.js'
import type { TableScript } from '../bots/tableScripts.js'
import { chooseTable, type TableChoice, type TableWish } from './chooseTable.js'
import { type PlayableGame, VISITOR_STAKE } from './listPlayableGames.js'
import { VisitorRefusal } from './visitorRefusal.js'

export type VisitorTable = { lobbyId: bigint; transactionHash: Hex; seatCount: number; clockSeconds: number }

export type VisitorTables = {
  games: readonly PlayableGame[]
  /** Bots open a lobby by invitation, take every seat but the visitor's and the House's, and play it out. */
  open(visitor: Address, wish: TableWish): Promise<VisitorTable>
  /** Resolves once every bot has stopped. */
  close(): Promise<void>
}

export type VisitorTableOptions = {
  chain: BotChain
  games: readonly PlayableGame[]
  log: Logger
  maxTables?: number
  /** How long a seat is kept for a visitor. */
  patienceMs?: number
}

type Seating = Omit<TableChoice, 'offering'> & Partial<TableChoice>
type Begin<T> = (table: SeatedTable) => Promise<T>

const MAX_TABLES = 8
const PATIENCE_MS = 120_000
/** A match that nobody can end must not hold its table for good. */
const MAX_MATCH_MS = 2 * 3_600_000
const TRIES = 3
const RETRY_MS = 2000

function tacticsFor({ engine, houseMultiple }: PlayableGame): Partial<TableScript> {
  // A script's stake is the least that a seat may put up, and the visitor's is the same at every table.
  if (houseMultiple) return { ...playingPushflip, houseMultiple, stake: VISITOR_STAKE / houseMultiple }
  return engine.applyMove === bones.applyMove ? { strategy: (state: BonesState) => chooseBonesMove(state) } : {}
}

/** A fixed number of tables, each with bots of its own. They take up the matches that a restart cut short. */
export function createVisitorTables(options: VisitorTableOptions): VisitorTables {
  const { chain, games, log, maxTables = MAX_TABLES, patienceMs = PATIENCE_MS } = options
  const names = Array.from({ length: maxTables }, (_, index) => `visitor.${index + 1}`)
  const inUse = new Map<string, Promise<void>>()
  const closed = new AbortController()

  function seat(name: string, { game, ...choice }: Seating, signal: AbortSignal): SeatedTable {
    const { id, engine, address } = game
    const script: TableScript = { stake: VISITOR_STAKE, ...tacticsFor(game), ...choice, name, game: id, engine }
    const table = { chain: { ...chain, signal }, game: address, log: log.child({ table: name }) }
    return seatBots({ ...table, script: { ...script, visitorPatienceMs: patienceMs } })
  }

  async function play(table: SeatedTable, opened: Opened): Promise<void> {
    const { signal } = table.chain
    for (let triesLeft = TRIES; triesLeft > 0 && !signal.aborted; triesLeft--) {
      try {
        return await playOut(table, opened)
      } catch (error) {
        if (signal.aborted) return
        const next = triesLeft > 1 ? 'will try again' : 'leave it to the keeper'
        table.log.warn(`The bots in lobby ${opened.id} ${next}: ${describeError(error)}`)
        await pause(RETRY_MS, signal)
      }
    }
  }

  /** Holds a table from now until its match is over, or `begin` has failed. */
  function occupy<T extends Opened>(name: string, choice: Seating, begin: Begin<T>): Promise<T> {
    const leave = new AbortController()
    const table = seat(name, choice, AbortSignal.any([leave.signal, closed.signal, chain.signal]))
    const timer = setTimeout(() => leave.abort(), MAX_MATCH_MS)
    const begun = begin(table)
    // The caller hears of a failure to begin.
    const left = begun.then((opened) => play(table, opened)).catch(() => {})
    inUse.set(name, left)
    void left.then(() => {
      clearTimeout(timer)
      inUse.delete(name)
    })
    return begun
  }

  async function resume(): Promise<void> {
    const hosts = new Map(names.map((name) => [createBot(chain, `${name}.host`).address, name]))
    for await (const { id, opener, phase } of recentLobbies(chain)) {
      const name = hosts.get(opener)
      if (!name || inUse.has(name) || !isLive(phase)) continue
      const address = await readLobbyGame(chain, id)
      const game = games.find((one) => one.address === address)
      if (!game) continue
      const seatCount = game.engine.seats(decodeContext(game.engine, await readScope(chain, id))).length
      // Only opening a lobby takes a clock.
      await occupy(name, { game, seatCount, clockSeconds: 0 }, async () => ({ id, firstBlock: 0n }))
    }
  }

  const resumed = resume().catch((error) => {
    if (!chain.signal.aborted) log.warn(`The bots cannot return to their visitors: ${describeError(error)}`)
  })

  return {
    games,
    async open(visitor, wish) {
      const choice = chooseTable(games, wish)
      await resumed
      const name = names.find((one) => !inUse.has(one))
      if (!name) throw new VisitorRefusal(503, `All ${maxTables} tables are in use. Try again when a match has ended.`)
      const { id, hash } = await occupy(name, choice, async (table) => {
        try {
          await equipBots(table)
          return await openLobby(table, visitor)
        } catch (error) {
          throw new VisitorRefusal(502, `The bots could not open a lobby of ${choice.game.id}: ${describeError(error)}`)
        }
      })
      return { lobbyId: id, transactionHash: hash, seatCount: choice.seatCount, clockSeconds: choice.clockSeconds }
    },
    async close() {
      closed.abort()
      await resumed
      await Promise.all(inUse.values())
    },
  }
}
