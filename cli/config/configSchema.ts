import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import * as z from 'zod'
import { hubGaps } from '../../engine/index.js'
import { descriptorSchema } from '../../engine/media/descriptorSchema.js'
import { address } from '../settingTypes.js'
import { dealerSchema, houseSchema } from './agentSchemas.js'
import { gamePolicySchema, policySchema } from './policySchema.js'

const fn = z.custom((value) => typeof value === 'function', 'must be a function')
const functions = (names: readonly string[]): Record<string, typeof fn> =>
  Object.fromEntries(names.map((name) => [name, fn]))
const codec = z.object(functions(['encode', 'decode']))

export const engineSchema = z.object({
  descriptor: descriptorSchema(),
  codecs: z.object({ config: codec, state: codec, move: codec }),
  ...functions(['open', 'enter', 'start', 'applyMove', 'applyRandomness', 'canCancel', 'quoteClaim']),
  ...functions(['configure', 'offeringOf', 'entryStake', 'seats', 'seatsToAct', 'legalMoves', 'view', 'outcome']),
  ...z.object(functions(['applyLiveness', 'waits', 'openings', 'forcedMove', 'isUndo'])).partial().shape,
  fieldKinds: z.record(z.string(), z.enum(['FOLD', 'SETTLEMENT'])).optional(),
  contracts: z.array(z.string().regex(/^0x[0-9a-f]{40}$/, 'must be an address in lower case')).optional(),
})

/** A path as any system writes it, made absolute. */
const pathIn = (folder: string) =>
  z
    .string()
    .trim()
    .min(1, { abort: true })
    .transform((path) => resolve(folder, path.replaceAll('\\', '/')))

/** `Game.sol:Name` is in `Game.sol`. */
const fileOf = (contract: string): string => contract.replace(/(?<=\.sol):[\w$]+$/i, '')

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile()
}

const game = (folder: string) =>
  z.strictObject({
    // A misspelt import is `undefined`, and the game would run unchecked.
    engine: engineSchema.exactOptional(),
    address: address.optional(),
    contract: pathIn(folder)
      .refine((path) => isFile(fileOf(path)), { error: ({ input }) => `there is no file ${fileOf(String(input))}` })
      .optional(),
    media: pathIn(folder).optional(),
    keeper: gamePolicySchema.optional(),
  })

const gameName = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,63}$/u)
const games = (folder: string) =>
  z.record(gameName, game(folder), {
    error: ({ code }) =>
      code === 'invalid_key' ? 'must be named with up to 64 letters, digits, spaces, dots, - and _' : undefined,
  })

const adapter = z.strictObject({
  name: z.string().min(1).max(64),
  build: z.string().min(1).max(64),
  lacks: z.array(z.enum(hubGaps)).optional(),
  toEvents: fn,
  calls: z
    .strictObject(functions(['enter', 'enterWith', 'start', 'act', 'cancel', 'claim', 'payout', 'refund']))
    .partial(),
  readLobby: fn,
  readClaim: fn.optional(),
})

/** The config of a file in `folder`, which its paths are relative to. */
export const configSchema = (folder: string) =>
  z
    .strictObject({
      games: games(folder),
      engines: z.array(engineSchema),
      keeper: policySchema,
      dealer: dealerSchema,
      house: houseSchema,
      hub: adapter,
    })
    .partial()
