import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { type Address, encodeFunctionData } from 'viem'
import { pvpHubAbi as abi, bones, decodeHubEvent, isLive, type RawLog } from '../../engine/index.js'
import { type Bot, type BotChain, CallRefused, createBot } from './createBot.js'
import { decideCall, type Role } from './decideCall.js'
import { findLiveLobby, readLobby } from './readLobbies.js'
import type { TableScript } from './tableScripts.js'

type Table = { chain: BotChain; script: TableScript; game: Address; log: Logger }
type SeatedTable = Table & { bots: Record<Role, Bot> }

const POLL_MS = 300
const RETRY_MS = 3000
/** Doubles after each match, as anvil rewrites its whole history at every save: a day holds eleven matches a table. */
const FIRST_REST_MS = 60_000
/** Also keeps the pause within what a timer can hold. */
const MAX_REST_MS = 24 * 3_600_000
const TOKEN_UNIT = 10n ** 18n

/** Ends early, and quietly, on an abort. */
const pause = (ms: number, signal: AbortSignal): Promise<void> => sleep(ms, undefined, { signal }).catch(() => {})

async function openLobby({ chain, script, game, bots }: SeatedTable): Promise<bigint> {
  const config = bones.codecs.config.encode({
    requiredStake: script.stake * TOKEN_UNIT,
    turnSeconds: script.turnSeconds,
  })
  const data = encodeFunctionData({ abi, functionName: 'openLobby', args: [game, chain.token, config, '0x', []] })
  const hash = await bots.host.send(chain.hub, data)
  const { logs } = await chain.rpc.request<{ logs: RawLog[] }>('eth_getTransactionReceipt', [hash])
  const opened = logs.map(decodeHubEvent).find((event) => event?.name === 'LobbyOpened')
  if (!opened) throw new Error(`Transaction ${hash} opened no lobby`)
  return opened.lobbyId
}

async function playOut({ chain, script, bots, log }: SeatedTable, id: bigint): Promise<void> {
  const seats = { host: bots.host.address, guest: bots.guest.address }
  const joinedAt = Date.now()
  while (!chain.signal.aborted) {
    const lobby = await readLobby(chain, id)
    if (lobby?.opener !== seats.host || !isLive(lobby.phase)) return log.debug(`The bots have left lobby ${id}`)
    const call = decideCall(script, seats, lobby, Date.now() - joinedAt)
    try {
      if (call) await bots[call.by].send(chain.hub, call.data)
      else await pause(POLL_MS, chain.signal)
    } catch (error) {
      if (!(error instanceof CallRefused)) throw error
      log.debug(`The ${call?.by}'s call to lobby ${id} was refused: ${error.message}`)
      await pause(POLL_MS, chain.signal)
    }
  }
}

/** Plays one script over and over, until the signal aborts. A match cut short by a fault or a restart is resumed. */
export async function runTable(table: Table): Promise<void> {
  const { chain, script, log } = table
  const bots = { host: createBot(chain, `${script.name}.host`), guest: createBot(chain, `${script.name}.guest`) }
  const seated = { ...table, bots }
  let restMs = FIRST_REST_MS
  while (!chain.signal.aborted) {
    try {
      await Promise.all(Object.values(bots).map((bot) => bot.equip(script.stake * TOKEN_UNIT)))
      const unfinished = await findLiveLobby(chain, bots.host.address)
      await playOut(seated, unfinished ?? (await openLobby(seated)))
      if (unfinished !== undefined) continue
      await pause(restMs, chain.signal)
      restMs = Math.min(2 * restMs, MAX_REST_MS)
    } catch (error) {
      if (chain.signal.aborted) return
      log.warn(`The bots at the ${script.name} table will try again: ${error instanceof Error ? error.message : error}`)
      await pause(RETRY_MS, chain.signal)
    }
  }
}
