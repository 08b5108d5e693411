import type { Logger } from 'pino'
import type { Address } from 'viem'
import { createRpc } from '../../chain/createRpc.js'
import { runTable } from './runTable.js'
import { type TableScript, tableScripts } from './tableScripts.js'

export type BotOptions = {
  /** An anvil: the bots fund themselves with `anvil_setBalance`. */
  rpcUrl: string
  hub: Address
  /** The dev token, which anyone may mint. */
  token: Address
  games: Record<TableScript['game'], Address>
  signal: AbortSignal
  log: Logger
}

/**
 * Keeps a local chain busy with Bones matches that are won, stalled, resigned, cancelled and played on the drifted
 * contract. Randomness, skips, forfeits, refunds and claims are left to the keeper. Resolves when `signal` aborts.
 */
export async function runBots({ rpcUrl, hub, token, games, signal, log }: BotOptions): Promise<void> {
  if (signal.aborted) return
  const rpc = createRpc({ urls: [rpcUrl], log })
  signal.addEventListener('abort', () => rpc.close(), { once: true })
  await Promise.all(
    tableScripts.map((script) => {
      // A signal for each table keeps the caller's below Node's limit on listeners.
      const chain = { rpc, hub, token, signal: AbortSignal.any([signal]) }
      return runTable({ chain, script, game: games[script.game], log: log.child({ table: script.name }) })
    }),
  )
}
