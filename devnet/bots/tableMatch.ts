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
  const botCount = (seatCount || PLAYERS_WITHOUT_SEATS) - (script.visitorPatienceMs === undefined ? 0 : 1)
  const guests = Array.from({ length: Math.max(0, botCount - 1) }, (_, index) =>
    createBot(chain, `${script.name}.guest${index === 0 ? '' : index + 1}`),
  )
  return { ...table, offering, seatCount, bots: [createBot(chain, `${script.name}.host`), ...guests] }
}

async function configure({ chain, script, offering, seatCount, bots: [host] }: SeatedTable): Promise<unknown> {
  const { engine, clockSeconds, stake } = script
  const { timestamp: now } = await readClock(chain)
  return engine.configure({ offering, seatCount, clockSeconds, stake: stake * TOKEN_UNIT, opener: host.address, now })
}

/** Comes before the lobby opens, as its window for entries may be short. */
export async function equipBots(table: SeatedTable): Promise<void> {
  const highestStake = table.script.engine.entryStake(await configure(table)) * BigInt(table.bots.length)
  await Promise.all(table.bots.map((bot) => bot.equip(highestStake)))
}

/** With no `invitees`, anyone may enter. */
export async function openLobby(table: SeatedTable, invitees: Address[] = []): Promise<Opened & { hash: Hex }> {
  const { chain, script, game, bots } = table
  const config = script.engine.codecs.config.encode(await configure(table))
  const args = [game, chain.token, config, '0x', invitees] as const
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
