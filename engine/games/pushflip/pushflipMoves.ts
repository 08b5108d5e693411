import type { Address } from 'viem'
import { accept, reject, type Verdict } from '../../game/gameEngine.js'
import { isCard, maxHandSize } from './cards.js'
import { deckModulus, hashLink } from './deckLinks.js'
import { drawCard } from './drawCard.js'
import type { PushflipConfig, PushflipMove, PushflipState } from './pushflipTypes.js'
import { bust, passTurn, seatAt, stay } from './turns.js'

type Table = { config: PushflipConfig; state: PushflipState }
type DealerMove = Extract<PushflipMove, { kind: 'SEED' | 'DECK' | 'REVEAL' }>

/** The seat that the match waits for. While the dealer owes a card, the state has a turn and no seat is to act. */
export const seatToAct = ({ stage, turn }: PushflipState): number | null =>
  stage === 'TURN' || stage === 'BUST' ? turn : null

/** The move that the match waits for from its dealer, if any. */
export function dealerOwes({ stage }: PushflipState): DealerMove['kind'] | undefined {
  if (stage === 'SEED' || stage === 'DECK') return stage
  return stage === 'DRAW' || stage === 'SCRY' ? 'REVEAL' : undefined
}

/** What a seat may play. The last of them is what a `SKIP` plays. */
export function seatMoves(state: PushflipState, seat: number | null): PushflipMove[] {
  if (seat === null || seat !== seatToAct(state)) return []
  if (state.stage === 'BUST') return [{ kind: 'DECLINE' }]
  return seatAt(state, seat).hand.length < maxHandSize ? [{ kind: 'HIT' }, { kind: 'STAY' }] : [{ kind: 'STAY' }]
}

const notInField = (name: string, value: bigint): Verdict<never> =>
  reject(`The ${name} ${value} is not below the field's modulus.`)

function playDealer({ config, state }: Table, move: DealerMove): Verdict<PushflipState> {
  if (move.kind !== dealerOwes(state)) return reject(`The dealer owes no ${move.kind} in ${state.stage}.`)
  if (move.kind === 'SEED') {
    const { seedHash, salt } = move
    if (seedHash >= deckModulus) return notInField('seed hash', seedHash)
    return accept({ ...state, stage: 'ENTROPY', seedHash, salt })
  }
  if (move.kind === 'DECK') {
    // The proof is the replay's to check: a pairing is too slow and too large for an engine.
    return move.link < deckModulus ? accept(passTurn({ ...state, link: move.link })) : notInField('link', move.link)
  }
  const { card, nextLink: link } = move
  if (link >= deckModulus) return notInField('next link', link)
  if (!isCard(card) || hashLink(card, link) !== state.link) return reject(`Card ${card} is not next in the deck.`)
  if (state.turn === null) return reject('No seat is owed a card.')
  if (state.stage === 'DRAW') return accept(drawCard({ ...state, link }, state.turn, card, config.unit))
  // The turn stays with a seat that is still playing.
  return accept(passTurn({ ...state, link, next: card }))
}

function playSeat({ config, state }: Table, seat: number, { kind }: PushflipMove): Verdict<PushflipState> {
  const allowed = seatMoves(state, seat).map((move) => move.kind)
  if (!allowed.includes(kind)) return reject(`Seat ${seat} may ${allowed.join(' or ')}, and not ${kind}.`)
  if (kind === 'STAY') return accept(stay(state, seat))
  if (kind === 'DECLINE') return accept(bust(state, seat))
  if (state.next === null) return accept({ ...state, stage: 'DRAW' })
  return accept(drawCard({ ...state, next: null }, seat, state.next, config.unit))
}

/** The state after a move by a player or the dealer, with `since` as it was. */
export function playMove(table: Table, actor: Address, move: PushflipMove): Verdict<PushflipState> {
  if (move.kind === 'SEED' || move.kind === 'DECK' || move.kind === 'REVEAL') {
    return actor === table.config.dealer ? playDealer(table, move) : reject(`${actor} is not the dealer.`)
  }
  const seat = seatToAct(table.state)
  if (seat === null || seatAt(table.state, seat).player !== actor) return reject(`It is not the turn of ${actor}.`)
  return playSeat(table, seat, move)
}
