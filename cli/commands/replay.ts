import type { Address } from 'viem'
import { SetupError } from '../../engine/setupError.js'
import { printJson } from '../printReport.js'
import type { Context } from '../runCommand.js'
import { tidy } from '../settingTypes.js'
import { lobbyId } from './analystFlags.js'
import { checkDeals } from './replay/checkDeals.js'
import { readGoldenFile, writeGoldenFile } from './replay/goldenFile.js'
import { loadEngine } from './replay/loadEngine.js'
import { printMatch } from './replay/printMatch.js'
import { readLobbyMatch } from './replay/readLobbyMatch.js'
import { reportMatch } from './replay/reportMatch.js'
import { tryEngine } from './replay/tryEngine.js'

export type ReplayFlags = { game?: Address; engine?: string; export?: string; json?: boolean }

export async function replay(context: Context, target: string | undefined, flags: ReplayFlags): Promise<void> {
  const { game, json } = flags
  if (!target === !game) {
    throw new SetupError('Say what to replay, and only one: a lobby’s id, a golden match’s file, or --game <address>.')
  }
  const candidate = flags.engine === undefined ? undefined : await loadEngine(tidy(flags.engine))
  if (game) return tryEngine(context, { game, candidate, json })

  const id = lobbyId.safeParse(target).data
  const { match, engine, previewed, deckKey } =
    id === undefined
      ? { ...(await readGoldenFile(tidy(target ?? ''), candidate)), previewed: [], deckKey: undefined }
      : await readLobbyMatch(context, id, candidate)
  if (flags.export !== undefined) writeGoldenFile(tidy(flags.export), match)

  const report = reportMatch(match, engine, previewed, await checkDeals(match, engine, deckKey))
  if (json) printJson({ ...report, exported: flags.export })
  else printMatch(report, flags.export)
  const [first] = report.divergences
  if (first) context.fail(`Lobby ${report.lobbyId} diverges at step ${first.step}.`)
}
