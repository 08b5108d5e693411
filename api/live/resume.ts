import { refusal } from '../refusal.js'
import type { Subject } from './readWatch.js'

/** How far a subscriber has come. It only moves at a reorg or a find, so that subscribers can share their updates. */
export type Mark = {
  /** Names the database, as its numbers mean nothing in another. */
  epoch: string
  /** The revision of the last takeback. */
  takeback: bigint
  /** The number of the last find, in a subscription to divergences. */
  find: bigint | undefined
}

const RESUME = /^([0-9a-f]{12})-(\d{1,18})(?:-(\d{1,18}))?$/

export const encodeResume = ({ epoch, takeback, find }: Mark): string =>
  [epoch, takeback, ...(find === undefined ? [] : [find])].join('-')

/** An empty one is none, as a client that keeps it in a string starts with that. */
export function decodeResume(resume: string | undefined, subject: Subject): Mark | undefined {
  if (!resume?.trim() || subject === 'status' || subject === 'transaction') return undefined
  const [, epoch, takeback, find] = RESUME.exec(resume.trim()) ?? []
  if (!epoch || !takeback || (find !== undefined) !== (subject === 'replayDivergences')) {
    throw refusal('BAD_CURSOR', `This \`resume\` is not from a subscription to \`${subject}\`. Start again without it.`)
  }
  return { epoch, takeback: BigInt(takeback), find: find === undefined ? undefined : BigInt(find) }
}
