import { createHash } from 'node:crypto'
import type { ExecutionResult } from 'graphql'
import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import type { Service } from '../createService.js'
import type { UpdateCause } from '../generated/resolvers.js'
import type { Operation } from '../operations/createPrepare.js'
import { formatError } from '../refusal.js'
import type { Shown } from './concerns.js'
import type { LiveLimits } from './liveLimits.js'
import { readIndexed } from './readNews.js'
import { type Progress, readProgress } from './readProgress.js'
import type { Watch } from './readWatch.js'
import { encodeResume, type Mark } from './resume.js'
import type { Update } from './sources.js'
import { type Probe, watchClock } from './watchClock.js'

/** A result as every transport sends it. */
export type Message = { json: Buffer; resume: string | undefined }

/** One execution, which any number of subscribers share. */
export type Frame = {
  /** Missing if there is nothing to say yet. */
  message?: Message
  /** Of its value and its errors. */
  digest?: string
  /** It is worth sending even if its digest is that of the last. */
  isNews?: boolean
  isLast?: boolean
  /** A field failed for a reason that may pass. */
  isFaulty?: boolean
  mark?: Mark | undefined
  more?: Progress['more']
  shown: Shown
  probes: Probe[]
}

export type Reading = { service: Service; operation: Operation; watch: Watch; limits: LiveLimits }

const PASSING = ['INTERNAL_SERVER_ERROR', 'TIMEOUT', 'SERVER_BUSY']

/** Serialises each part once, for both the text and the digest. */
function serialise({ data, errors }: ExecutionResult, labels: Watch['labels']): { json: Buffer; digest: string } {
  const hash = createHash('sha256')
  const entry = (key: string, value: unknown, isValue = true): string => {
    const text = `"${key}":${JSON.stringify(value)}`
    if (isValue) hash.update(text)
    return text
  }
  const root = ([key, update]: [string, unknown]): string => {
    if (update === null) return entry(key, update)
    const fields = Object.entries(Object(update)).map(([field, value]) => entry(field, value, !labels.has(field)))
    return `"${key}":{${fields.join(',')}}`
  }
  const parts = [data ? `"data":{${Object.entries(data).map(root).join(',')}}` : entry('data', null)]
  if (errors) parts.unshift(entry('errors', errors.map(formatError)))
  return { json: Buffer.from(`{${parts.join(',')}}`), digest: hash.digest('base64') }
}

/** A lobby can stop waiting for an account, or owing it, and keep no trace of it. */
async function readPassingLobbies(db: Db, accounts: Address[]): Promise<bigint[]> {
  if (accounts.length === 0) return []
  const { rows } = await sql<{ lobbyId: bigint }>`
    select lobby_id from waits where actor = any(${accounts}::citext[])
    union select lobby_id from claim_quotes where recipient = any(${accounts}::citext[])`.execute(db)
  return rows.map(({ lobbyId }) => lobbyId)
}

/** Executes a subscription once, in one snapshot. It throws if the database cannot be read. */
export function readFrame(reading: Reading, cause: UpdateCause, since: Mark | undefined): Promise<Frame> {
  const { service, operation, watch, limits } = reading
  const { subject, hash } = watch
  return service.inSnapshot(async (context): Promise<Frame> => {
    const { db } = context
    const shown: Shown = { lobbies: new Set(), players: new Set() }
    const probes: Probe[] = []
    if (hash && (await readIndexed(db, [hash])).size === 0) return { shown, probes }
    const progress =
      hash || subject === 'status' ? undefined : await readProgress(db, watch, since, limits.divergencesPerUpdate)
    const { mark, more, reorged = false, divergences = [] } = progress ?? {}
    const isNews = reorged || divergences.length > 0
    if (subject === 'replayDivergences' && cause === 'CHANGED' && !isNews) return { mark, more, shown, probes }

    for (const { lobbyId } of divergences) shown.lobbies.add(lobbyId)
    const resume = mark && encodeResume(mark)
    const update: Update = { cause, reorged, resume: resume ?? '', divergences, shown: shown.lobbies }
    const catalogue = watchClock(context.catalogue, probes)
    const deadlines = new Set<bigint>()
    const noteDeadline = (time: bigint): void => void deadlines.add(time)
    const notePlayer = (address: Address): void => void shown.players.add(address)
    const result = await service.executeIn({ ...context, catalogue, noteDeadline, notePlayer }, operation, update)
    for (const time of deadlines) probes.push(({ chainTime }) => chainTime >= time)
    const isFaulty = result.errors?.some(({ extensions }) => PASSING.includes(String(extensions.code))) ?? false
    // After a timeout the snapshot takes no more statements, and a faulty frame is read again anyway.
    if (!isFaulty) for (const id of await readPassingLobbies(db, [...shown.players])) shown.lobbies.add(id)
    const { json, digest } = serialise(result, watch.labels)
    // A result that lost all its data has told of no reorg and no divergence.
    if (isFaulty && !result.data)
      return { message: { json, resume: undefined }, digest, isFaulty, mark: since, shown, probes }
    const isLast = hash !== undefined || !result.data
    return {
      message: { json, resume: result.data ? resume : undefined },
      digest,
      isNews,
      isLast,
      isFaulty,
      mark,
      more,
      shown,
      probes,
    }
  })
}
