import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { type Address, encodeFunctionData, type Hex } from 'viem'
import {
  pvpHubAbi as abi,
  decodeContext,
  decodeHubEvent,
  type HookScope,
  isLive,
  type Offering,
  type RawLog,
} from '../../engine/index.js'
import { type BotChain, CallRefused, createBot } from './createBot.js'
import { decideCall, type Party } from './decideCall.js'
import { devDealer, devHouse } from './devWorkers.js'
import { followTranscripts } from './followTranscripts.js'
import { readClock, readScope } from './readLobbies.js'
import type { TableScript } from './tableScripts.js'

export type Table = { chain: BotChain; script: TableScript; game: Address; log: Logger }
export type SeatedTable = Table & { offering: Offering; seatCount: number; bots: Party }
/** None of the lobby's events is before `firstBlock`. */
export type Opened = { id: bigint; firstBlock: bigint }

const POLL_MS = 300
/** More in a row than races with the keeper or a deadline explain. */
const MAX_REFUSALS = 10
const PLAYERS_WITHOUT_SEATS = 4
/** In least stakes: enough for a seat, for gifts, and for all that a long match sells. */
const PURSE_FOR_ENTRIES = 20
export const TOKEN_UNIT = 10n ** 18n
/** Also keeps the pause within what a timer can hold. */
const MAX_PAUSE_MS = 24 * 3_600_000

/** Ends early, and quietly, on an abort. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(Math.min(ms, MAX_PAUSE_MS), undefined, { signal }).catch(() => {})

/** Unless the script says, the smallest match of the offering that has an opponent in it. */
export function seatBots(table: Table): SeatedTable {
  const { chain, script } = table
  const offering = script.offering ?? script.engine.descriptor.offerings[0]
  if (!offering) throw new Error('The engine has no offering')
  const counts = offering.seatCounts.toSorted((a, b) => a - b)
  const seatCount = script.seatCount ?? counts.find((count) => count > 1) ?? counts[0] ?? 0
  const keptSeats = Number(script.visitorPatienceMs !== undefined) + Number(script.houseMultiple !== undefined)
  const botCount = (seatCount || PLAYERS_WITHOUT_SEATS) - keptSeats + (script.sponsor ? 1 : 0)
  const guests = Array.from({ length: Math.max(0, botCount - 1) }, (_, index) =>
    createBot(chain, `${script.name}.guest${index === 0 ? '' : index + 1}`),
  )
  return { ...table, offering, seatCount, bots: [createBot(chain, `${script.name}.host`), ...guests] }
}

async function configure({ chain, script, offering, seatCount, bots: [host] }: SeatedTable): Promise<unknown> {
  const { engine, clockSeconds, stake } = script
  const { timestamp: now } = await readClock(chain)
  const parties = { opener: host.address, dealer: devDealer }
  return engine.configure({ offering, seatCount, clockSeconds, stake: stake * TOKEN_UNIT, ...parties, now })
}

/** Comes before the lobby opens, as its window for entries may be short. */
export async function equipBots(table: SeatedTable): Promise<void> {
  const { script, bots } = table
  const stakes = Math.max(bots.length, script.engine.legalEntries ? PURSE_FOR_ENTRIES : 0)
  const purse = script.engine.entryStake(await configure(table)) * BigInt(stakes)
  await Promise.all(bots.map((bot) => bot.equip(purse)))
}

/** Nobody, and so anyone may enter, unless a seat is kept for someone. The House sits only where it is invited. */
function inviteesOf({ script, bots }: SeatedTable, config: unknown, visitor?: Address): Address[] {
  const expected = [...(visitor ? [visitor] : []), ...(script.houseMultiple ? [devHouse] : [])]
  if (expected.length === 0) return []
  const dealer = script.engine.dealerOf?.(config)
  return [...new Set([...expected, ...bots.map(({ address }) => address), ...(dealer ? [dealer] : [])])]
}

export async function openLobby(table: SeatedTable, visitor?: Address): Promise<Opened & { hash: Hex }> {
  const { chain, script, game, bots } = table
  const config = await configure(table)
  const terms = script.engine.codecs.config.encode(config)
  const args = [game, chain.token, terms, '0x', inviteesOf(table, config, visitor)] as const
  const hash = await bots[0].send(chain.hub, encodeFunctionData({ abi, functionName: 'openLobby', args }))
  const receipt = await chain.rpc.request<{ logs: RawLog[]; blockNumber: Hex }>('eth_getTransactionReceipt', [hash])
  const opened = receipt.logs.map(decodeHubEvent).find((event) => event?.name === 'LobbyOpened')
  if (!opened) throw new Error(`Transaction ${hash} opened no lobby`)
  return { id: opened.lobbyId, firstBlock: BigInt(receipt.blockNumber), hash }
}

export async function playOut({ chain, script, bots, log }: SeatedTable, { id, firstBlock }: Opened): Promise<void> {
  const { engine } = script
  const transcriptsAt = engine.transcript && followTranscripts(chain, firstBlock)
  const joinedAt = Date.now()
  let scope: HookScope | undefined
  let refusals = 0
  while (!chain.signal.aborted) {
    scope = await readScope(chain, id, scope)
    const { opener, phase } = scope.lobby
    if (opener !== bots[0].address || !isLive(phase)) return log.debug(`The bots have left lobby ${id}`)
    const ctx = decodeContext(engine, scope)
    if (transcriptsAt) ctx.transcripts = await transcriptsAt(scope, engine.seats(ctx).length)
    const call = decideCall(script, bots, ctx, Date.now() - joinedAt)
    try {
      if (call) await call.by.send(chain.hub, call.data)
      else await pause(POLL_MS, chain.signal)
      refusals = 0
    } catch (error) {
      if (!(error instanceof CallRefused)) throw error
      if (++refusals === MAX_REFUSALS) throw new Error(`Lobby ${id} refuses what the engine allows: ${error.message}`)
      log.debug(`The call of ${call?.by.address} to lobby ${id} was refused: ${error.message}`)
      await pause(POLL_MS, chain.signal)
    }
  }
}
