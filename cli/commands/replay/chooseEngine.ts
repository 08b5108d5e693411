import type { Address } from 'viem'
import type { Db } from '../../../db/connect.js'
import { checkEngineFits } from '../../../engine/golden/checkEngineFits.js'
import { findEngine, type GameEngine, type GoldenMatch } from '../../../engine/index.js'
import { SetupError } from '../../../engine/setupError.js'
import { loadConfig, withAddresses } from '../../config/loadConfig.js'
import { DEV_FILE, readDataFile } from '../../dataFolder.js'
import type { Context } from '../../runCommand.js'
import type { DevStack } from '../dev.js'

export type Choice = { rules: GoldenMatch['rules']; engine: GameEngine | undefined }

/** The rules that a game is played under, and the engine to replay it: the candidate, or else the configured one. */
export async function chooseEngine(
  context: Context,
  db: Db,
  game: Address,
  candidate: GameEngine | undefined,
): Promise<Choice> {
  const row = await db.selectFrom('games').selectAll().where('address', '=', game).executeTakeFirst()
  if (!row) {
    throw new SetupError(`This database knows no game at ${game}. Check the address, or let the indexer catch up.`)
  }
  const { engines } = withAddresses(await loadConfig(), readDataFile<DevStack>(context, DEV_FILE)?.games)
  const configured = findEngine(engines, row)
  // An engine that the config pairs with an address overrules what that contract reports.
  const { rulesId, rulesVersion } = configured?.descriptor ?? row
  const rules = rulesId === null || rulesVersion === null ? null : { rulesId, rulesVersion }
  if (candidate) checkEngineFits(candidate, rules, `Game ${game}`)
  return { rules, engine: candidate ?? configured }
}
