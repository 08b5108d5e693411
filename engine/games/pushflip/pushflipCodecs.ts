import { type Hex, isHex, size } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { addressAt, uintAt, wordAt } from '../../log/words.js'
import { packUint } from '../packedFields.js'
import { bountyKinds, type PushflipConfig, type PushflipEntry, type PushflipMove } from './pushflipTypes.js'

// The config, entries and actions are static tuples, so each is a list of words of known widths.

/** Each field's name and its width in bits. */
type Layout = readonly (readonly [name: string, bits: number])[]

const fits = (value: bigint, bits: number): boolean => value >= 0n && value >> BigInt(bits) === 0n
const describe = (layout: Layout): string => layout.map(([name]) => name).join(', ')

function encodeWords(layout: Layout, values: readonly (bigint | number | Hex)[]): Hex {
  if (values.length !== layout.length) throw new TypeError(`Expected ${layout.length} words: ${describe(layout)}.`)
  const words = layout.map(([name, bits], index) => {
    const value = values[index] ?? Number.NaN
    const isWhole = typeof value === 'bigint' || Number.isInteger(value) || (isHex(value) && size(value) * 8 === bits)
    if (!isWhole || !fits(BigInt(value), bits)) throw new RangeError(`${name} is ${value}, which is not ${bits} bits.`)
    return packUint(BigInt(value), 32)
  })
  return `0x${words.join('')}`
}

function checkWords(layout: Layout, data: Hex): void {
  if (!isHex(data) || data.length !== 2 + 64 * layout.length) {
    throw new TypeError(`Expected the ${32 * layout.length} bytes of (${describe(layout)}).`)
  }
  for (const [index, [name, bits]] of layout.entries()) {
    if (bits < 256 && !fits(uintAt(data, index), bits)) throw new RangeError(`${name} is over ${bits} bits.`)
  }
}

const smallAt = (data: Hex, word: number): number => Number(uintAt(data, word))

const configLayout: Layout = [
  ['dealer', 160],
  ['dealerPay', 256],
  ['unit', 256],
  ['seatCount', 8],
  ['turnSeconds', 16],
  ['dealerSeconds', 16],
]

export const pushflipConfigCodec: Codec<PushflipConfig> = {
  encode: ({ dealer, dealerPay, unit, seatCount, turnSeconds, dealerSeconds }) =>
    encodeWords(configLayout, [dealer, dealerPay, unit, seatCount, turnSeconds, dealerSeconds]),
  decode(data): PushflipConfig {
    checkWords(configLayout, data)
    return {
      dealer: addressAt(data.toLowerCase() as Hex, 0),
      dealerPay: uintAt(data, 1),
      unit: uintAt(data, 2),
      seatCount: smallAt(data, 3),
      turnSeconds: smallAt(data, 4),
      dealerSeconds: smallAt(data, 5),
    }
  },
}

const entryKinds = ['SEAT', 'BOND', 'TREASURY', 'BOUNTY', 'SECOND_CHANCE', 'SCRY'] as const
const entryLayout: Layout = [
  ['kind', 8],
  ['bounty', 8],
  ['threshold', 32],
]

function checkThreshold(entry: PushflipEntry): PushflipEntry {
  if (entry.kind !== 'BOUNTY' || entry.bounty === 'SCORE_ABOVE' || entry.threshold === 0) return entry
  throw new RangeError(`A ${entry.bounty} bounty has the threshold 0, not ${entry.threshold}.`)
}

/**
 * The data of an entry. Empty data decodes to a seat.
 *
 * @example
 * pushflipEntryCodec.encode({ kind: 'BOUNTY', bounty: 'SCORE_ABOVE', threshold: 100 })
 */
export const pushflipEntryCodec: Codec<PushflipEntry> = {
  encode(entry): Hex {
    const kind = entryKinds.indexOf(entry.kind)
    if (kind === -1) throw new TypeError(`${entry.kind} is no PushFlip entry. Use ${entryKinds.join(', ')}.`)
    if (entry.kind !== 'BOUNTY') return encodeWords(entryLayout, [kind, 0, 0])
    const bounty = bountyKinds.indexOf(entry.bounty)
    if (bounty === -1) throw new TypeError(`${entry.bounty} is no bounty. Use ${bountyKinds.join(', ')}.`)
    checkThreshold(entry)
    return encodeWords(entryLayout, [kind, bounty, entry.threshold])
  },
  decode(data): PushflipEntry {
    if (data === '0x') return { kind: 'SEAT' }
    checkWords(entryLayout, data)
    const [kind, bounty, threshold] = [entryKinds[smallAt(data, 0)], bountyKinds[smallAt(data, 1)], smallAt(data, 2)]
    if (!kind) throw new RangeError(`${smallAt(data, 0)} is no kind of entry.`)
    if (!bounty) throw new RangeError(`${smallAt(data, 1)} is no kind of bounty.`)
    if (kind === 'BOUNTY') return checkThreshold({ kind, bounty, threshold })
    if (smallAt(data, 1) !== 0 || threshold !== 0) throw new RangeError(`A ${kind} has no bounty and no threshold.`)
    return { kind }
  },
}

const moveKinds = ['HIT', 'STAY', 'DECLINE', 'SEED', 'DECK', 'REVEAL'] as const
const proofWords = [0, 1, 2, 3, 4, 5, 6, 7]

function moveLayout(kind: PushflipMove['kind']): Layout {
  const head = ['kind', 8] as const
  if (kind === 'SEED') return [head, ['seedHash', 256], ['salt', 256]]
  if (kind === 'DECK') return [head, ['link', 256], ...proofWords.map((word) => [`proof[${word}]`, 256] as const)]
  return kind === 'REVEAL' ? [head, ['card', 8], ['nextLink', 256]] : [head]
}

function fieldsOf(move: PushflipMove): (bigint | number | Hex)[] {
  if (move.kind === 'SEED') return [move.seedHash, move.salt]
  if (move.kind === 'DECK') return [move.link, ...move.proof]
  return move.kind === 'REVEAL' ? [move.card, move.nextLink] : []
}

export const pushflipMoveCodec: Codec<PushflipMove> = {
  encode(move): Hex {
    const kind = moveKinds.indexOf(move.kind)
    if (kind === -1) throw new TypeError(`${move.kind} is no PushFlip move. Use ${moveKinds.join(', ')}.`)
    return encodeWords(moveLayout(move.kind), [kind, ...fieldsOf(move)])
  },
  decode(data): PushflipMove {
    const kind = /^0x0{63}\d/.test(data) ? moveKinds[smallAt(data, 0)] : undefined
    if (!kind) throw new TypeError(`Expected a first word of 0 to 5, for ${moveKinds.join(', ')}.`)
    checkWords(moveLayout(kind), data)
    if (kind === 'SEED') return { kind, seedHash: uintAt(data, 1), salt: wordAt(data.toLowerCase() as Hex, 2) }
    if (kind === 'DECK') return { kind, link: uintAt(data, 1), proof: proofWords.map((word) => uintAt(data, 2 + word)) }
    return kind === 'REVEAL' ? { kind, card: smallAt(data, 1), nextLink: uintAt(data, 2) } : { kind }
  },
}
