import { fileURLToPath } from 'node:url'
import type { Address } from 'viem'
import * as z from 'zod'
import type { GameEngine } from '../engine/index.js'
import { SetupError } from '../engine/setupError.js'
import type { Parties } from './play/partyCalls.js'
import type { Occasion } from './play/tables.js'

/** A path from the working directory, or a `file:` URL. */
type Path = string | URL

/** Gives a contract whose constructor takes the addresses of others, which it first passes to `deploy`. */
export type ContractMaker = (deploy: (contract: Path) => Promise<Address>) => Promise<Path>

export type ConformanceOptions<Config = unknown, State = unknown, Move = unknown> = {
  engine: GameEngine<Config, State, Move>
  /** Creation code in hex, or the path of `File.sol`, `File.sol:Name`, or a forge or Hardhat artifact. */
  contract: Path | ContractMaker
  /** The folder of the game's media bundle. */
  media?: Path
  /** Golden matches: files, or folders of them. */
  golden?: Path | readonly Path[]
  /** How many matches to play, up to 10,000. By default 24, or one for each kind of lobby if that is more. */
  matches?: number
  /** The same seed plays the same matches. It is 1 by default. */
  seed?: string | number | bigint
  /** Configs besides the offerings'. Each is put to both `open`s, and those that the engine accepts are played too. */
  configs?(occasion: Occasion): readonly Config[]
  /** The calls of those who have no seat, such as a dealer or a sponsor. */
  parties?: Parties<Config, State>
}

export type Settings = {
  engine: GameEngine
  contract: string | ContractMaker
  parties?: Parties | undefined
  media?: string
  golden: string[]
  matches?: number
  seed: string
  configs(occasion: Occasion): readonly unknown[]
}

export const MAX_MATCHES = 10_000

const requiredMembers = [
  ...['open', 'enter', 'start', 'applyMove', 'applyRandomness', 'canCancel', 'quoteClaim'],
  ...['configure', 'offeringOf', 'entryStake', 'seats', 'seatsToAct', 'legalMoves', 'view', 'outcome'],
]

const aFunction = z.custom<Settings['configs']>((value) => typeof value === 'function', 'must be a function')
const anObject = { error: 'must be an object' }
const codec = z.object({ encode: aFunction, decode: aFunction }, anObject)
const codecs = z.object({ config: codec, state: codec, move: codec }, anObject)
const members = Object.fromEntries(requiredMembers.map((name) => [name, aFunction]))
/** A path as text, from the working directory. */
export const pathOf = (given: Path): string =>
  /^file:/.test(String(given)) ? fileURLToPath(String(given)) : String(given)

const isPath = (value: unknown): boolean => value instanceof URL || (typeof value === 'string' && value.trim() !== '')
const path = z.custom<Path>(isPath, 'must be a path').transform(pathOf)
const count = `must be a whole number from 1 to ${MAX_MATCHES}`

const schema = z.strictObject({
  engine: z.object({ descriptor: z.object({}, anObject), codecs, ...members }, anObject),
  contract: z
    .custom<Path | ContractMaker>((value) => typeof value === 'function' || isPath(value), 'must be a path')
    .transform((given) => (typeof given === 'function' ? given : pathOf(given))),
  media: path.optional(),
  golden: z.preprocess((given) => [given ?? []].flat(), z.array(path)),
  matches: z.int(count).min(1, count).max(MAX_MATCHES, count).optional(),
  seed: z.union([z.string(), z.number(), z.bigint()], 'must be text or a number').default(1).transform(String),
  configs: aFunction.optional(),
  parties: z.object({ plays: aFunction, probes: aFunction.optional() }, anObject).optional(),
})

/** Checks what a caller without types may have got wrong. */
export function parseOptions(options: ConformanceOptions): Settings {
  const { data, error } = schema.safeParse(options)
  if (data) return { ...data, engine: options.engine, parties: options.parties, configs: data.configs ?? (() => []) }
  const problems = error.issues.map(({ path, message }) => `  ${[path.join('.'), message].join(' ').trim()}`)
  throw new SetupError(['The options of the conformance suite are wrong:', ...problems].join('\n'))
}
