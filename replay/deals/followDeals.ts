import { concat, type Hex, keccak256, numberToHex } from 'viem'
import type { HubIdentity } from '../../db/bindDatabase.js'
import type { DealRow, RevealRow } from '../../db/dealTables.js'
import {
  dealBinding,
  deckModulus,
  hashLink,
  type LobbyEvent,
  type LobbyHeader,
  type LogEntry,
  type Match,
  type PushflipMove,
  pushflip,
} from '../../engine/index.js'

/** `nextLink` is what its next card must hash to. */
export type Deal = DealRow & { reveals: RevealRow[]; nextLink: bigint | null }

/** `deals` is there only in a game that has them. */
export type DealtMatch = Match & { deals?: Deal[] }

type Table = Pick<LobbyHeader, 'id' | 'game'>
type Seed = Pick<Deal, 'number' | 'seedPosition' | 'seedHash'>
type RulesName = { rulesId: string; rulesVersion: number }

export const hasDeals = (rules: RulesName | null | undefined): boolean =>
  rules?.rulesId === pushflip.descriptor.rulesId && rules.rulesVersion === pushflip.descriptor.rulesVersion

const joinWords = (words: readonly bigint[]): Hex => concat(words.map((word) => numberToHex(word, { size: 32 })))

function moveOf(event: LobbyEvent): PushflipMove | undefined {
  // Anyone may start a lobby, with any data.
  if (event.name !== 'ActionCommitted' || event.step === 1) return undefined
  try {
    return pushflip.codecs.move.decode(event.actionData)
  } catch {
    return undefined
  }
}

function beginDeal({ chainId, hub }: HubIdentity, { id: lobbyId, game }: Table, seed: Seed): Deal {
  return {
    ...{ ...seed, lobbyId, game, binding: dealBinding({ chainId, hub, lobbyId, deal: seed.number }) },
    ...{ entropyPosition: null, entropy: null, deckPosition: null, deckStep: null, link: null, proof: null },
    ...{ statement: null, reveals: [], nextLink: null },
  }
}

/**
 * Takes a lobby's deals past one event, in place. It reads what the dealer sent and the hub logged, and never the
 * game's state, so a contract has no say in what its proofs are held to. A move that is out of turn is the engine's to
 * report.
 */
export function followDeals(
  hub: HubIdentity,
  deals: Deal[] = [],
  table: Table,
  { event, position }: LogEntry<LobbyEvent>,
): Deal[] {
  const [deal, move] = [deals.at(-1), moveOf(event)]
  if (move?.kind === 'SEED')
    deals.push(beginDeal(hub, table, { number: deals.length + 1, seedPosition: position, seedHash: move.seedHash }))
  if (!deal) return deals

  if (event.name === 'RandomnessFulfilled' && deal.entropy === null) {
    deal.entropyPosition = position
    deal.entropy = BigInt(event.randomness) % deckModulus
  } else if (move?.kind === 'DECK' && 'step' in event && deal.entropy !== null && deal.proof === null) {
    const { link } = move
    const proof = joinWords(move.proof)
    const statement = keccak256(
      concat([deal.game, joinWords([link, deal.seedHash, deal.entropy, deal.binding]), proof]),
    )
    Object.assign(deal, { deckPosition: position, deckStep: event.step, link, proof, statement, nextLink: link })
  } else if (move?.kind === 'REVEAL') {
    const { card, nextLink } = move
    const isValid = nextLink < deckModulus && hashLink(card, nextLink) === deal.nextLink
    deal.reveals.push({ lobbyId: deal.lobbyId, deal: deal.number, index: deal.reveals.length, position, card, isValid })
    deal.nextLink = nextLink
  }
  return deals
}
