import type { Hex } from 'viem'
import type { DivergenceKind } from '../divergence.js'
import type { RunRules } from '../transcript/runRules.js'
import { type Difference, difference } from './difference.js'

type Results = { seat: number; engine: Hex | null; chain: Hex | null }

/** Two packed runs that differ, field by field, under the paths that a table's state has for them. */
export function compareResults(kind: DivergenceKind, rules: RunRules, { seat, engine, chain }: Results): Difference {
  const between = (own: unknown, theirs: unknown): Difference =>
    difference(kind, { results: { [seat]: own } }, { results: { [seat]: theirs } })
  try {
    const found = between(engine && rules.unpack(engine), chain && rules.unpack(chain))
    return found.diff.length > 0 ? found : between(engine, chain)
  } catch {
    return between(engine, chain)
  }
}
