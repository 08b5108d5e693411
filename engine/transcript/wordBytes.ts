import type { Hex } from 'viem'

// Between a word's hex and its 32 bytes. The general converters cost several times the hashing that they serve.

const DIGITS = '0123456789abcdef'
const values = Int8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(String.fromCharCode(code).toLowerCase()))
const codes = Array.from('0x'.padEnd(66), (letter) => letter.charCodeAt(0))

/** Puts a word into `bytes` at `offset`, and says whether it was one. */
export function readWord(word: Hex, bytes: Uint8Array, offset: number): boolean {
  if (word.length !== 66 || word[0] !== '0' || word[1] !== 'x') return false
  for (let at = 0; at < 32; at++) {
    const byte = ((values[word.charCodeAt(2 + 2 * at)] ?? -1) << 4) | (values[word.charCodeAt(3 + 2 * at)] ?? -1)
    if (byte < 0) return false
    bytes[offset + at] = byte
  }
  return true
}

export function writeWord(bytes: Uint8Array): Hex {
  for (let at = 0; at < 32; at++) {
    const byte = bytes[at] ?? 0
    codes[2 + 2 * at] = DIGITS.charCodeAt(byte >> 4)
    codes[3 + 2 * at] = DIGITS.charCodeAt(byte & 15)
  }
  return String.fromCharCode(...codes) as Hex
}
