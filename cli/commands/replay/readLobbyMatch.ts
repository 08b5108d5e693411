import { lobbiesIn } from '../../../db/lobbySelection.js'
import { readLobbyLogs } from '../../../db/readLog.js'
import { type GameEngine, type GoldenMatch, isLobbyEntry } from '../../../engine/index.js'
import { SetupError } from '../../../engine/setupError.js'
import { type RecordedDivergence, readPreviewed } from '../../../replay/runs/recheckPreviews.js'
import type { Context } from '../../runCommand.js'
import { openHistory } from '../openHistory.js'
import { chooseEngine } from './chooseEngine.js'

/** A lobby from the stored log, with the engine to replay it, if there is one, and what previews found in it. */
export async function readLobbyMatch(
  context: Context,
  id: bigint,
  candidate: GameEngine | undefined,
): Promise<{ match: GoldenMatch; engine: GameEngine | undefined; previewed: RecordedDivergence[] }> {
  const { db, chainId, hub, gaps } = await openHistory(context)
  const log = await db.selectFrom('chain').select(['logLength', 'ingestedBlock']).executeTakeFirstOrThrow()
  const entries = (await readLobbyLogs(db, lobbiesIn([id]), log.logLength)).filter(isLobbyEntry)
  const opening = entries[0]?.event
  if (opening?.name !== 'LobbyOpened') {
    throw new SetupError(
      `There is no lobby ${id} in this database, which has the log to block ${log.ingestedBlock ?? 0}.`,
    )
  }
  const { rules, engine } = await chooseEngine(context, db, opening.game, candidate)
  return { match: { chainId, hub, rules, gaps, entries }, engine, previewed: await readPreviewed(db, lobbiesIn([id])) }
}
