import { describeError } from '../../engine/printable.js'
import { findLiveLobby } from './readLobbies.js'
import { equipBots, openLobby, pause, playOut, type SeatedTable, seatBots, type Table } from './tableMatch.js'

/** Doubles with each failure in a row, so that a wrong engine does not flood the log. */
const FIRST_RETRY_MS = 3000
/** Doubles after each match, as anvil rewrites its whole history at every save: a day holds eleven matches a table. */
const FIRST_REST_MS = 60_000

/** Plays out the match that a fault or a restart cut short, if there is one. */
async function finishMatch(table: SeatedTable): Promise<void> {
  const id = await findLiveLobby(table.chain, table.bots[0].address, table.game)
  if (id === undefined) return
  await equipBots(table)
  await playOut(table, { id, firstBlock: 0n })
}

/**
 * Plays the tables of a rota in turn, or one table over and over, until the signal aborts. Whatever an engine throws
 * ends no other table.
 */
export async function runTables(tables: readonly [Table, ...Table[]]): Promise<void> {
  const [first] = tables
  const { signal } = first.chain
  const { firstDelayMs = 0, firstRestMs = FIRST_REST_MS } = first.script.rota ?? {}
  const opensAt = Date.now() + firstDelayMs
  let [played, retryMs, table] = [0, FIRST_RETRY_MS, first]
  while (!signal.aborted) {
    try {
      for (table of tables) await finishMatch(seatBots(table))
      if (Date.now() < opensAt) await pause(opensAt - Date.now(), signal)
      if (signal.aborted) return
      table = tables[played % tables.length] ?? first
      const seated = seatBots(table)
      await equipBots(seated)
      await playOut(seated, await openLobby(seated))
      retryMs = FIRST_RETRY_MS
      await pause(firstRestMs * 2 ** played++, signal)
    } catch (error) {
      if (signal.aborted) return
      table.log.warn(`The bots at the ${table.script.name} table will try again: ${describeError(error)}`)
      await pause(retryMs, signal)
      retryMs *= 2
    }
  }
}
