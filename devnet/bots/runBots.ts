import type { Logger } from 'pino'
import type { Address } from 'viem'
import { createRpc } from '../../chain/createRpc.js'
import { runTables } from './runTables.js'
import type { Table } from './tableMatch.js'
import type { TableScript } from './tableScripts.js'

export type BotOptions = {
  /** An anvil: the bots fund themselves with `anvil_setBalance`. */
  rpcUrl: string
  chainId: number
  hub: Address
  /** The dev token, which anyone may mint. */
  token: Address
  /** By name. A script for any other game is left out. */
  games: Record<string, Address>
  scripts: readonly TableScript[]
  signal: AbortSignal
  log: Logger
}

/**
 * Keeps a local chain busy with a table for each script. Randomness, skips, forfeits, advances, the last settlements,
 * refunds and claims are left to the keeper. Resolves when `signal` aborts.
 */
export async function runBots({ rpcUrl, chainId, hub, token, games, scripts, signal, log }: BotOptions): Promise<void> {
  if (signal.aborted) return
  const rpc = createRpc({ urls: [rpcUrl], log })
  signal.addEventListener('abort', () => rpc.close(), { once: true })
  const rotas = new Map<object, [Table, ...Table[]]>()
  for (const script of scripts) {
    const game = games[script.game]
    if (!game) continue
    // A signal for each table keeps the caller's below Node's limit on listeners.
    const chain = { rpc, chainId, hub, token, signal: AbortSignal.any([signal]) }
    const table = { chain, script, game, log: log.child({ table: script.name }) }
    const rota = script.rota ?? script
    rotas.set(rota, [...(rotas.get(rota) ?? []), table])
  }
  await Promise.all([...rotas.values()].map(runTables))
}
