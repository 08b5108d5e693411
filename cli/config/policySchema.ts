import { parseUnits } from 'viem'
import * as z from 'zod'
import { spellDutyKind } from '../../db/tournamentDutyKinds.js'
import { dutyKinds } from '../../workers/duty.js'
import { address } from '../settingTypes.js'

const DAY = 86_400
const units: Record<string, number> = { wei: 0, gwei: 9, eth: 18, ether: 18 }

const seconds = (min: number, max: number) => z.int().min(min).max(max)

const parsedBy = <T>(parse: (value: unknown) => T | undefined, message: string): z.ZodType<T> =>
  z.unknown().transform((value, context) => {
    const parsed = parse(value)
    if (parsed === undefined) context.issues.push({ code: 'custom', message, input: value })
    return parsed as T
  })

/** A bare number is refused: `dayBudget: 1` is more likely to mean a coin than a wei. */
function toWei(value: unknown): bigint | undefined {
  if (typeof value === 'bigint' || value === 0) return value >= 0 ? BigInt(value) : undefined
  const [, amount = '', unit = ''] =
    /^(\d*\.?\d+) *([a-z]+)$/.exec(String(value).trim().toLowerCase().replaceAll('_', '')) ?? []
  return Object.hasOwn(units, unit) ? parseUnits(amount, units[unit] ?? 0) : undefined
}

function toAmount(value: unknown): bigint | undefined {
  const isExact = typeof value === 'string' || typeof value === 'bigint' || Number.isSafeInteger(value)
  const digits = isExact ? String(value).trim().replaceAll('_', '') : ''
  return /^\d+$/.test(digits) ? BigInt(digits) : undefined
}

export const wei = parsedBy(toWei, "must be a bigint of wei, or a text such as '0.5 eth' or '30 gwei'")
export const amount = parsedBy(toAmount, "must be a whole number of the token's smallest unit, such as 1_000_000n")

const perToken = z.unknown().transform((value, context): bigint | Record<string, bigint> => {
  const read = (given: unknown, path: string[]): bigint => {
    const { data = 0n, error } = amount.safeParse(given)
    for (const { message } of error?.issues ?? []) context.issues.push({ code: 'custom', message, path, input: given })
    return data
  }
  if (typeof value !== 'object' || value === null) return read(value, [])
  const amounts: Record<string, bigint> = {}
  for (const [key, given] of Object.entries(value)) {
    const token = key.trim().toLowerCase() === 'default' ? 'default' : address.safeParse(key).data
    const message = token ? 'names a token twice' : "must be a token's address, or `default`"
    if (!token || token in amounts) context.issues.push({ code: 'custom', message, path: [key], input: key })
    else amounts[token] = read(given, [key])
  }
  return amounts
})

const kinds = <const Kind extends string>(names: readonly Kind[]) =>
  z.array(z.string().transform(spellDutyKind).pipe(z.enum(names)))

const ofGame = z.strictObject({
  duties: kinds(dutyKinds),
  maxSkips: z.int().min(0).max(100),
  startDelaySeconds: seconds(0, DAY),
  graceSeconds: seconds(0, DAY),
  probe: kinds(['start', 'cancel']),
  probeSeconds: seconds(1, DAY),
  stuckAfterSeconds: seconds(0, 365 * DAY),
  minPot: perToken,
  minClaim: perToken,
  minPool: perToken,
  callBudget: wei,
  lobbyBudget: wei,
  tournamentBudget: wei,
  dayBudget: wei,
  batch: z.boolean(),
})

/** `undefined` would otherwise take the place of a default. */
export const withoutUnset = <T extends object>(policy: T) =>
  Object.fromEntries(Object.entries(policy).filter(([, value]) => value !== undefined)) as {
    [Key in keyof T]?: NonNullable<T[Key]>
  }

export const gamePolicySchema = ofGame.partial().transform(withoutUnset)

export const policySchema = ofGame
  .extend({ maxFeePerGas: wei, haltSeconds: seconds(1, DAY), lowBalance: wei, recordDays: z.int().min(1).max(3650) })
  .partial()
  .transform(withoutUnset)
