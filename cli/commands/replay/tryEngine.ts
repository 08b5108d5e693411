import type { Address } from 'viem'
import { readSyncStatus } from '../../../db/readSyncStatus.js'
import { showProgress } from '../../../db/showProgress.js'
import { bindRules, type GameEngine } from '../../../engine/index.js'
import { SetupError } from '../../../engine/setupError.js'
import { hasDeals } from '../../../replay/deals/followDeals.js'
import { type GameReport, replayGame } from '../../../replay/replayGame.js'
import { describeDivergence } from '../../../replay/report/describeDiff.js'
import { printJson } from '../../printReport.js'
import type { Context } from '../../runCommand.js'
import { openHistory } from '../openHistory.js'
import { chooseEngine } from './chooseEngine.js'

export type Trial = { game: Address; candidate: GameEngine | undefined; json: boolean | undefined }

function print(game: Address, build: string, report: GameReport): void {
  const { matches, steps, throughBlock, divergedMatches, divergences } = report
  const played = `${matches} ${matches === 1 ? 'match' : 'matches'} (${steps} steps)`
  console.log(`${build} replayed ${played} of game ${game}, to block ${throughBlock}.`)
  for (const found of divergences) {
    console.log(`Lobby ${found.lobbyId}, step ${found.step} (${found.kind}): ${describeDivergence(found)}`)
  }
  if (divergedMatches > divergences.length) console.log(`And ${divergedMatches - divergences.length} more.`)
  if (divergedMatches === 0) console.log('No divergence.')
}

/** Runs an engine over every match of a game. */
export async function tryEngine(context: Context, { game, candidate, json }: Trial): Promise<void> {
  const { log, signal } = context
  const { db, ...history } = await openHistory(context)
  const { engine } = await chooseEngine(context, db, game, candidate)
  if (!engine) throw new SetupError(`Game ${game} has no engine. Give --engine, or add one to potkeeper.config.ts.`)
  const notReady = (await readSyncStatus(db))?.notReady
  if (notReady) log.warn(`The newest matches may be missing. ${notReady}`)

  if (hasDeals(engine.descriptor))
    log.warn('This checks the rules, and no proofs. `potkeeper replay <lobby>` and the replay role check those.')

  const rules = bindRules(engine)
  const stage = { ...history, rulesOf: () => rules }
  const report = await replayGame({ db, stage, game, signal, onProgress: showProgress(log, 'Replaying', 'events') })
  const { matches, divergedMatches, throughBlock } = report
  if (matches === 0)
    throw new SetupError(`Game ${game} has no matches to block ${throughBlock}, so nothing was checked.`)

  if (json) printJson({ ok: divergedMatches === 0, game, engineBuild: rules.build, ...report })
  else print(game, rules.build, report)
  if (divergedMatches === 0) return
  context.fail(`${divergedMatches} of ${matches} would diverge. \`potkeeper replay <lobby>\` shows one step by step.`)
}
