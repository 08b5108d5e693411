import type { Address } from 'viem'
import type { Db } from '../../../db/connect.js'
import type { DeckKeyRow } from '../../../db/dealTables.js'
import { hasTable } from '../../../db/unmigrated.js'
import { type Divergence, engineBuild, type GameEngine, type GoldenMatch } from '../../../engine/index.js'
import { createProofChecker, isProved, proofDifference } from '../../../replay/deals/createProofChecker.js'
import { type Deal, followDeals, hasDeals } from '../../../replay/deals/followDeals.js'

type Status = 'NONE' | 'PENDING' | 'VERIFIED' | 'FAILED'

/** With the names and meanings that the API gives them. */
export type ReportedDeal = Pick<Deal, 'number' | 'seedHash' | 'entropy' | 'binding' | 'link'> & {
  cards: number[]
  proofStatus: Status
  revealStatus: Status
  developmentKey: boolean | null
}

export type CheckedDeals = { deals: ReportedDeal[]; divergences: Divergence[] }

/** The key that the replay role last had from a game. A database that is not migrated yet has none. */
export async function readDeckKey(db: Db, game: Address): Promise<DeckKeyRow | undefined> {
  if (!(await hasTable(db, 'deals'))) return undefined
  const keys = db.selectFrom('deals').innerJoin('deckKeys', 'hash', 'keyHash').selectAll('deckKeys')
  return keys.where('game', '=', game).orderBy('triedAt', 'desc').limit(1).executeTakeFirst()
}

const statusOf = (isValid: boolean | undefined): Status =>
  isValid === undefined ? 'PENDING' : isValid ? 'VERIFIED' : 'FAILED'

function reportDeal(deal: Deal, isValid: boolean | undefined, key: DeckKeyRow | undefined): ReportedDeal {
  const { number, seedHash, entropy, binding, link, reveals } = deal
  return {
    ...{ number, seedHash, entropy, binding, link, cards: reveals.map(({ card }) => card) },
    proofStatus: isProved(deal) ? statusOf(isValid) : 'NONE',
    revealStatus: reveals.length > 0 ? statusOf(reveals.every((reveal) => reveal.isValid)) : 'NONE',
    developmentKey: isValid === undefined ? null : (key?.isDevelopment ?? null),
  }
}

/** Checks a match's proofs afresh, if it has its game's key, and its reveals. `undefined` for a game with no deals. */
export async function checkDeals(
  { chainId, hub, rules, entries }: GoldenMatch,
  engine: GameEngine | undefined,
  key: DeckKeyRow | undefined,
): Promise<CheckedDeals | undefined> {
  const opening = entries[0]?.event
  if (!hasDeals(engine?.descriptor ?? rules) || opening?.name !== 'LobbyOpened') return undefined
  const { lobbyId, game } = opening
  const deals: Deal[] = []
  for (const entry of entries) followDeals({ chainId, hub }, deals, { id: lobbyId, game }, entry)
  const checked: CheckedDeals = { deals: [], divergences: [] }
  const checker = createProofChecker()
  try {
    for (const deal of deals) {
      const isValid = key && isProved(deal) ? await checker.check(deal, key) : undefined
      checked.deals.push(reportDeal(deal, isValid, key))
      const commit = entries.find(({ position }) => position === deal.deckPosition)
      if (isValid !== false || !key || !commit || !isProved(deal)) continue
      const { position, blockNumber, transactionHash, event } = commit
      checked.divergences.push({
        ...proofDifference(deal, key.hash),
        ...{ position, lobbyId, seq: event.seq, step: deal.deckStep, event: event.name, blockNumber, transactionHash },
        engineBuild: engine ? engineBuild(engine) : null,
      })
    }
    return checked
  } finally {
    await checker.close()
  }
}
