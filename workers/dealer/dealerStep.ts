import type { Address } from 'viem'
import { isLive, type Sight, type Step, type Table } from '../agent/agent.js'

/** The card that a table is owed, by all that fixes it. The link differs for each card of a deck. */
function cardOwed(table: Table | undefined): string | undefined {
  if (!table || !isLive(table) || (table.state.stage !== 'DRAW' && table.state.stage !== 'SCRY')) return undefined
  const { deal, seedHash, entropy, link } = table.state
  return [deal, seedHash, entropy, link].join()
}

const short = (word: bigint): string => word.toString(16).slice(-32)

/** What a dealer owes a table now. A card is owed only if that very card is owed at the depth too. */
export function dealerStep(dealer: Address, { head, deep }: Sight): Step | undefined {
  if (!head || !isLive(head) || head.config.dealer !== dealer || head.state.bond === 0n) return undefined
  const { stage, deal, seedHash, entropy, link } = head.state
  if (stage === 'SEATING') return { kind: 'START', id: 'start' }
  if (stage === 'SEED') return { kind: 'SEED', id: `seed-${deal}` }
  if (stage === 'DECK') return { kind: 'DECK', id: `deck-${deal}-${short(seedHash)}-${short(entropy)}` }
  const owed = cardOwed(head)
  return owed && owed === cardOwed(deep) ? { kind: 'REVEAL', id: `reveal-${deal}-${short(link)}` } : undefined
}
