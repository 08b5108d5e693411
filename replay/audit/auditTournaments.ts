import pLimit from 'p-limit'
import type { Rpc } from '../../chain/createRpc.js'
import type { Db } from '../../db/connect.js'
import { type LobbySelection, lobbiesFrom } from '../../db/lobbySelection.js'
import { compare, type Finding } from './finding.js'
import type { Checkpoint } from './readCheckpoint.js'
import { bindViews, profileFromChain, tournamentFromChain } from './tournamentsFromChain.js'
import { profilesFromTables, tournamentsFromTables } from './tournamentsFromTables.js'

/** Things with the ids from 1 to `count` on chain. */
type Collection = {
  noun: string
  count: bigint
  perRead: bigint
  fromTables(ids: LobbySelection): Promise<Map<bigint, object>>
  fromChain(id: bigint): Promise<object>
}

type Note = (findings: readonly Finding[]) => void

const AT_ONCE = 4

async function auditEach({ noun, count, perRead, fromTables, fromChain }: Collection, note: Note): Promise<number> {
  for (let from = 0n; from <= count; from += perRead) {
    // The last range has no end, so that it also has the rows that the chain never had.
    const end = from + perRead <= count ? from + perRead : null
    const pictures = await fromTables(lobbiesFrom(from, end))
    const range = Array.from({ length: Number((end ?? count + 1n) - from) }, (_, index) => from + BigInt(index))
    const ids = new Set([...range.filter((id) => id > 0n), ...pictures.keys()])
    const findings = await pLimit(AT_ONCE).map(ids, async (id) => {
      const [indexed, exists] = [pictures.get(id), id > 0n && id <= count]
      if (!indexed || !exists) return compare(`${noun} ${id}`, { exists: indexed !== undefined }, { exists })
      return compare(`${noun} ${id}`, indexed, await fromChain(id))
    })
    note(findings.flat())
  }
  return Number(count)
}

/** Compares the tournaments' log, and every tournament and profile, with the contracts' views. Returns how many. */
export async function auditTournaments(
  { db, rpc }: { db: Db; rpc: Rpc },
  { position, blockHash, tournaments }: Checkpoint,
  note: Note,
): Promise<{ tournaments: number; profiles: number }> {
  if (!tournaments) return { tournaments: 0, profiles: 0 }
  const { contract, tail } = tournaments
  const views = await bindViews(rpc, contract, blockHash)
  const [count, digest] = await views.tournaments('logTail')
  note(compare('log of tournaments', tail, { count, digest }))
  const ofTournaments: Collection = {
    noun: 'tournament',
    count: await views.tournaments('tournamentCount'),
    perRead: 20n,
    fromTables: (ids) => tournamentsFromTables(db, ids, position),
    fromChain: (id) => tournamentFromChain(views, id),
  }
  const ofProfiles: Collection = {
    noun: 'profile',
    count: await views.profiles('profileCount'),
    perRead: 200n,
    fromTables: (ids) => profilesFromTables(db, ids, { position, contract }),
    fromChain: (id) => profileFromChain(views, id),
  }
  return { tournaments: await auditEach(ofTournaments, note), profiles: await auditEach(ofProfiles, note) }
}
