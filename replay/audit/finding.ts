import type { Json } from '../../engine/index.js'
import { difference } from '../../engine/replay/difference.js'

/** `subject` is such as `lobby 7`, and `field` such as `participants.0.totalStake`. */
export type Finding = { subject: string; field: string; indexed: Json; chain: Json }

export function compare(subject: string, indexed: object, chain: object): Finding[] {
  return difference('LEDGER', indexed, chain).diff.map(({ path, engine, chain }) => ({
    subject,
    field: path,
    indexed: engine,
    chain,
  }))
}
