import type { DeckKeyRow } from '../../../db/dealTables.js'
import { lobbiesIn } from '../../../db/lobbySelection.js'
import { readLobbyLogs } from '../../../db/readLog.js'
import { type GameEngine, type GoldenMatch, isLobbyEntry } from '../../../engine/index.js'
import { SetupError } from '../../../engine/setupError.js'
import { hasDeals } from '../../../replay/deals/followDeals.js'
import { type RecordedDivergence, readPreviewed } from '../../../replay/runs/recheckPreviews.js'
import type { Context } from '../../runCommand.js'
import { openHistory } from '../openHistory.js'
import { readDeckKey } from './checkDeals.js'
import { chooseEngine } from './chooseEngine.js'

type StoredMatch = {
  match: GoldenMatch
  engine: GameEngine | undefined
  previewed: RecordedDivergence[]
  deckKey: DeckKeyRow | undefined
}

/** A lobby from the stored log, with the engine to replay it, if there is one, and what the server learnt by calls. */
export async function readLobbyMatch(
  context: Context,
  id: bigint,
  candidate: GameEngine | undefined,
): Promise<StoredMatch> {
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
  const previewed = await readPreviewed(db, lobbiesIn([id]))
  const deckKey = hasDeals(engine?.descriptor ?? rules) ? await readDeckKey(db, opening.game) : undefined
  return { match: { chainId, hub, rules, gaps, entries }, engine, previewed, deckKey }
}
