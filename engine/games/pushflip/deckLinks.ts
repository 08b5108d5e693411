import { poseidon2 } from 'poseidon-lite/poseidon2'
import { type Address, concat, keccak256, numberToHex } from 'viem'
import { padAddress } from '../../padAddress.js'
import type { Card, PushflipState } from './pushflipTypes.js'

/** The order of BN254's scalar field. Every link, seed hash and public signal is below it. */
export const deckModulus = 21888242871839275222246405745257275088548364400416034343698204186575808495617n

/** The link that commits to a card and to all that follow it. Poseidon reduces `nextLink`, so check its range first. */
export const hashLink = (card: Card, nextLink: bigint): bigint => poseidon2([card, nextLink])

/** The public signal that ties a deck's proof to one deal of one lobby. */
export function dealBinding(place: { chainId: number; hub: Address; lobbyId: bigint; deal: number }): bigint {
  const word = (value: bigint | number): `0x${string}` => numberToHex(value, { size: 32 })
  const encoded = concat([word(place.chainId), padAddress(place.hub), word(place.lobbyId), word(place.deal)])
  return BigInt(keccak256(encoded)) % deckModulus
}

/** Every card of this deal that the dealer has revealed, in no particular order. */
export function seenCards({ seats, discards, next }: PushflipState): Card[] {
  return [...seats.flatMap(({ hand }) => hand), ...discards, ...(next === null ? [] : [next])]
}

/** The index in the deck of the card that the next `REVEAL` must give. */
export const cardsRevealed = (state: PushflipState): number => seenCards(state).length
