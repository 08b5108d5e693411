// SPDX-License-Identifier: GPL-3.0-only
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { SetupError } from '../engine/setupError.js'
import { circuitFile } from './circuitFile.js'
import { baseModulus } from './fields.js'
import { readNumber, readSections } from './readSections.js'

export type DeckKeys = {
  /** An absolute path. It holds `deck.zkey`, `verification_key.json` and `DeckVerifier.sol`. */
  folder: string
  /** What the verifier's `verificationKey()` returns: alpha 2, beta 4, gamma 4, delta 4 and IC 10. */
  words: readonly bigint[]
  /** Whoever made the development keys could forge proofs. */
  isDevelopment: boolean
}

const coordinate = z
  .string()
  .regex(/^\d{1,77}$/)
  .transform(BigInt)
const g1 = z.tuple([coordinate, coordinate, z.literal('1')]).transform(([x, y]) => [x, y])
// The precompile takes the imaginary part first, and snarkjs writes it last.
const pair = z.tuple([coordinate, coordinate]).transform(([real, imaginary]) => [imaginary, real])
const g2 = z.tuple([pair, pair, z.tuple([z.literal('1'), z.literal('0')])]).transform(([x, y]) => [...x, ...y])
const verificationKey = z
  .object({
    protocol: z.literal('groth16'),
    curve: z.literal('bn128'),
    vk_alpha_1: g1,
    vk_beta_2: g2,
    vk_gamma_2: g2,
    vk_delta_2: g2,
    IC: z.array(g1).length(5),
  })
  .transform((key) => [key.vk_alpha_1, key.vk_beta_2, key.vk_gamma_2, key.vk_delta_2, ...key.IC].flat())

const ADVICE = 'DECK_KEYS must name a folder that `npm run deck:keys` wrote.'

function readKeyFile(folder: string, name: string): Buffer {
  try {
    return readFileSync(join(folder, name))
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException
    throw new SetupError(`Cannot read ${join(folder, name)} (${code}). ${ADVICE}`, { cause })
  }
}

function readWords(folder: string): bigint[] {
  const text = readKeyFile(folder, 'verification_key.json').toString()
  try {
    // Trimming drops a byte order mark too.
    return verificationKey.parse(JSON.parse(text.trim()))
  } catch (cause) {
    const path = join(folder, 'verification_key.json')
    throw new SetupError(`${path} is not a Groth16 key on BN254 with four public signals. ${ADVICE}`, { cause })
  }
}

/** Where a zkey's header has each word of alpha, beta, gamma and delta, counted in numbers from its first point. */
const HEADER_PLACES = [0, 1, 5, 4, 7, 6, 9, 8, 11, 10, 15, 14, 17, 16]
const FIRST_POINT = 84

function isProvingKeyOf(words: readonly bigint[], zkey: Buffer): boolean {
  const sections = readSections(zkey, 'zkey')
  const [header, inputs] = [sections?.get(2), sections?.get(3)]
  if (header?.length !== FIRST_POINT + 18 * 32 || inputs?.length !== 10 * 32) return false
  const stored = [
    ...HEADER_PLACES.map((place) => readNumber(header, FIRST_POINT + 32 * place)),
    ...Array.from({ length: 10 }, (_, place) => readNumber(inputs, 32 * place)),
  ]
  // A zkey's numbers are in Montgomery form.
  return words.every((word, index) => word < baseModulus && (word << 256n) % baseModulus === stored[index])
}

let developmentWords: readonly bigint[] | undefined

/** Whether these are the words of the key that ships with the package. */
export function isDevelopmentKey(words: readonly bigint[]): boolean {
  developmentWords ??= readWords(circuitFile('generated'))
  return words.length === developmentWords.length && developmentWords.every((word, index) => word === words[index])
}

/**
 * Reads a folder of keys, the development ones by default. Its three files must be of one key: a dealer that learned
 * otherwise at its first proof would already have posted a bond.
 *
 * @example
 * const prover = createProver(loadDeckKeys(settings.DECK_KEYS))
 */
export function loadDeckKeys(path: string = circuitFile('generated')): DeckKeys {
  const folder = resolve(path)
  const words = readWords(folder)
  const mismatch = (name: string): SetupError =>
    new SetupError(`${join(folder, name)} is damaged, or is not of the key in verification_key.json. ${ADVICE}`)
  if (!isProvingKeyOf(words, readKeyFile(folder, 'deck.zkey'))) throw mismatch('deck.zkey')
  const verifier = readKeyFile(folder, 'DeckVerifier.sol').toString()
  if (!words.every((word) => verifier.includes(`= ${word};`))) throw mismatch('DeckVerifier.sol')
  return { folder, words, isDevelopment: isDevelopmentKey(words) }
}
