import { type Hex, size, zeroHash } from 'viem'
import type { Random } from './createRandom.js'

const MAX_MUTATED_WORDS = 4
const smallNumbers = Array.from({ length: 11 }, (_, number) => BigInt(number))
const widths = [8n, 16n, 32n, 64n, 160n, 255n]

/** Values at which a bound, or a decoder that drops high bits, shows itself. */
function valuesNear(value: bigint): bigint[] {
  const edges = widths.flatMap((bits) => [(1n << bits) - 1n, (1n << bits) | value])
  return [...smallNumbers, value - 1n, value + 1n, ...edges, 1n << 255n, -1n]
}

/** Bytes that are nearly these: shorter, longer, or with one word or byte changed. Some are still well formed. */
export function mutateBytes(data: Hex, random: Random): Hex[] {
  const digits = data.slice(2)
  const replace = (at: number, part: string): Hex => `0x${digits.slice(0, at)}${part}${digits.slice(at + part.length)}`
  const words = random.sample([...digits.matchAll(/.{1,64}/g)], MAX_MUTATED_WORDS)
  const changed = words.flatMap(({ 0: word, index }) => [
    ...valuesNear(BigInt(`0x${word}`)).map((value) =>
      replace(
        index,
        BigInt.asUintN(4 * word.length, value)
          .toString(16)
          .padStart(word.length, '0'),
      ),
    ),
    replace(index + 2 * random.below(word.length / 2), random.bytes(1).slice(2)),
  ])
  const resized: Hex[] = ['0x', `0x${digits.slice(0, -2)}`, `${data}00`, `${data}${zeroHash.slice(2)}`]
  return [...new Set([...resized, random.bytes(size(data)), random.bytes(36), ...changed])].filter(
    (one) => one !== data,
  )
}
