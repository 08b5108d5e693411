import { describeError } from '../../engine/printable.js'
import { findLiveLobby } from './readLobbies.js'
import { equipBots, openLobby, pause, playOut, type SeatedTable, seatBots, type Table } from './tableMatch.js'

/** Doubles with each failure in a row, so that a wrong engine does not flood the log. */
const FIRST_RETRY_MS = 3000
/** Doubles after each match, as anvil rewrites its whole history at every save: a day holds eleven matches a table. */
const FIRST_REST_MS = 60_000

/** Resolves with whether the match was a new one, and not one that a fault or a restart had cut short. */
async function playMatch(table: SeatedTable): Promise<boolean> {
  const { chain, game, bots } = table
  await equipBots(table)
  const unfinished = await findLiveLobby(chain, bots[0].address, game)
  await playOut(table, unfinished === undefined ? await openLobby(table) : { id: unfinished, firstBlock: 0n })
  return unfinished === undefined
}

/** Plays one script over and over, until the signal aborts. Whatever an engine throws ends no other table. */
export async function runTable(table: Table): Promise<void> {
  const { chain, script, log } = table
  let [restMs, retryMs] = [FIRST_REST_MS, FIRST_RETRY_MS]
  while (!chain.signal.aborted) {
    try {
      const wasNew = await playMatch(seatBots(table))
      retryMs = FIRST_RETRY_MS
      if (!wasNew) continue
      await pause(restMs, chain.signal)
      restMs *= 2
    } catch (error) {
      if (chain.signal.aborted) return
      log.warn(`The bots at the ${script.name} table will try again: ${describeError(error)}`)
      await pause(retryMs, chain.signal)
      retryMs *= 2
    }
  }
}
