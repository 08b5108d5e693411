import type { Address } from 'viem'
import type { HubIdentity } from '../db/bindDatabase.js'
import type { Db } from '../db/connect.js'
import { bindRules, findEngine, type GameEngine, type Stage } from '../engine/index.js'

/** `knows`: whether a game has been asked for its rules yet. */
export type KnownStage = Required<Stage> & { knows(game: Address): boolean }

type Source = HubIdentity & { db: Db; engines: readonly GameEngine[] }

/** What the hub leaves out of its log, and each game's engine, as the database has them now. */
export async function readStage({ db, chainId, hub, engines }: Source): Promise<KnownStage> {
  const { gaps } = await db.selectFrom('chain').select('gaps').executeTakeFirstOrThrow()
  const games = await db.selectFrom('games').selectAll().execute()
  const rules = new Map(
    games.map((game) => {
      const engine = findEngine(engines, game)
      return [game.address, engine && bindRules(engine)]
    }),
  )
  return { chainId, hub, gaps, rulesOf: (game) => rules.get(game), knows: (game) => rules.has(game) }
}
