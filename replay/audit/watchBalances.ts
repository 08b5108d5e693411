import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { Address } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import type { Db } from '../../db/connect.js'
import { readSyncStatus } from '../../db/readSyncStatus.js'
import { runLoop } from '../../db/runLoop.js'
import {
  type Balance,
  checkBalances,
  checkTournamentBalances,
  describeShortfall,
  isShort,
  subjectOf,
} from './checkBalances.js'
import { readCheckpoint } from './readCheckpoint.js'
import { recordShortfalls } from './recordShortfalls.js'

export type BalanceWatch = {
  db: Db
  rpc: Rpc
  hub: Address
  onChecked(balances: readonly Balance[]): void
  log: Logger
}

export const CHECK_EVERY_MS = 30_000
const WHILE_BEHIND_MS = 1000

/** The audit's light form: compares each token's balance with what each contract owes, for as long as it runs. */
export function watchBalances({ db, rpc, hub, onChecked, log }: BalanceWatch, signal: AbortSignal): Promise<void> {
  let wasShort = new Set<string>()

  async function step(): Promise<boolean> {
    // While it is behind, the read models' block is one whose state most nodes have dropped.
    const checkpoint = (await readSyncStatus(db))?.notReady === null ? await readCheckpoint(db) : undefined
    if (checkpoint) {
      const balances = [
        ...(await checkBalances(rpc, hub, checkpoint)),
        ...(await checkTournamentBalances(rpc, checkpoint)),
      ]
      onChecked(balances)
      const short = balances.filter(isShort)
      for (const balance of short.filter((one) => !wasShort.has(subjectOf(one)))) {
        log.error(`${describeShortfall(balance)} Run \`potkeeper audit\`.`)
      }
      wasShort = new Set(short.map(subjectOf))
      await recordShortfalls(db, short)
    }
    await sleep(checkpoint ? CHECK_EVERY_MS : WHILE_BEHIND_MS, undefined, { signal })
    return true
  }

  // A process that no longer leads would otherwise show its last result for ever.
  return runLoop({ name: 'Checking the hub’s balances', step, signal, log }).finally(() => onChecked([]))
}
