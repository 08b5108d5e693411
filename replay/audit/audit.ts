import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import pLimit from 'p-limit'
import type { Address, Hex } from 'viem'
import { getBlock } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import { readHub, readLogTail } from '../../chain/hubViews.js'
import type { Db } from '../../db/connect.js'
import { lobbiesFrom } from '../../db/lobbySelection.js'
import { decodeStamp, type HubAdapter } from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import { auditAdapted } from './auditAdapted.js'
import { auditTournaments } from './auditTournaments.js'
import { type Balance, checkBalances, checkTournamentBalances, isShort, subjectOf } from './checkBalances.js'
import { compare, type Finding } from './finding.js'
import { pictureFromHub } from './pictureFromHub.js'
import { picturesFromTables } from './picturesFromTables.js'
import { type Checkpoint, readCheckpoint } from './readCheckpoint.js'

export type Auditor = {
  db: Db
  rpc: Rpc
  hub: Address
  adapter?: HubAdapter | undefined
  onProgress?(done: number, total: number): void
}

export type AuditReport = {
  block: bigint
  blockHash: Hex
  lobbies: number
  tournaments: number
  profiles: number
  balances: Balance[]
  tournamentBalances: Balance[]
  findingCount: number
  /** The first `MAX_FINDINGS`. */
  findings: Finding[]
}

export const MAX_FINDINGS = 1000
const LOBBIES_PER_READ = 100n
const LOBBIES_AT_ONCE = 4
const ATTEMPTS = 5

async function auditLobbies(
  { db, rpc, hub }: Auditor,
  { position, blockHash }: Checkpoint,
  from: bigint,
  count: bigint,
): Promise<Finding[]> {
  const end = from + LOBBIES_PER_READ <= count ? from + LOBBIES_PER_READ : null
  const pictures = await picturesFromTables(db, lobbiesFrom(from, end), position)
  const onChain = Array.from({ length: Number((end ?? count + 1n) - from) }, (_, index) => from + BigInt(index))
  const findings = await pLimit(LOBBIES_AT_ONCE).map(new Set([...onChain, ...pictures.keys()]), async (id) => {
    const indexed = pictures.get(id)
    if (!indexed || id > count)
      return compare(`lobby ${id}`, { exists: indexed !== undefined }, { exists: id <= count })
    return compare(`lobby ${id}`, indexed, await pictureFromHub(rpc, { hub, at: blockHash }, id, indexed.paidClaimIds))
  })
  return findings.flat()
}

async function auditFees({ db, rpc, hub }: Auditor, { position, blockHash }: Checkpoint): Promise<Finding[]> {
  const { rows } = await sql<{ token: Address; party: Address; accrued: bigint }>`
    select token, party, sum(amount) as accrued from (
      select token, party, amount from settlements s join lobbies on id = lobby_id, lateral (
        values (developer, developer_fee), (reserve, reserve_fee), (s.operator, operator_fee), (team, team_fee)
      ) as share (party, amount) where s.position <= ${position}
      union all select token, party, -amount from fee_withdrawals where position <= ${position}
    ) as movements group by token, party order by token, party`.execute(db)
  const findings = await pLimit(LOBBIES_AT_ONCE).map(rows, async ({ token, party, accrued }) => {
    const onChain = await readHub(rpc, { hub, at: blockHash }, 'accruedFees', token, party)
    return compare(`fees of ${party} in ${token}`, { accrued }, { accrued: onChain })
  })
  return findings.flat()
}

async function auditAt(auditor: Auditor, checkpoint: Checkpoint): Promise<AuditReport> {
  const { rpc, hub, adapter, onProgress } = auditor
  const { block, blockHash } = checkpoint
  const balances = await checkBalances(rpc, hub, checkpoint)
  const tournamentBalances = await checkTournamentBalances(rpc, checkpoint)
  const counts = { lobbies: 0, tournaments: 0, profiles: 0 }
  const report: AuditReport = {
    block,
    blockHash,
    ...counts,
    balances,
    tournamentBalances,
    findingCount: 0,
    findings: [],
  }
  function note(findings: readonly Finding[]): void {
    report.findingCount += findings.length
    report.findings.push(...findings.slice(0, MAX_FINDINGS - report.findings.length))
  }

  for (const short of [...balances, ...tournamentBalances].filter(isShort)) {
    note(compare(`token ${subjectOf(short)}`, { balance: short.toPlayers + short.fees }, { balance: short.balance }))
  }
  if (adapter) {
    report.lobbies = await auditAdapted(auditor, adapter, checkpoint, note)
    return report
  }

  const count = await readHub(rpc, { hub, at: blockHash }, 'lobbyCount')
  report.lobbies = Number(count)
  note(compare('log', checkpoint.hubTail, await readLogTail(rpc, hub, blockHash)))
  note(await auditFees(auditor, checkpoint))
  for (let from = 1n; from === 1n || from <= count; from += LOBBIES_PER_READ) {
    note(await auditLobbies(auditor, checkpoint, from, count))
    onProgress?.(Math.min(Number(from + LOBBIES_PER_READ - 1n), report.lobbies), report.lobbies)
  }
  const audited = await auditTournaments(auditor, checkpoint, note)
  return { ...report, ...audited }
}

/** Whether the chain still has the checkpoint's block, and the log its event. */
async function isStanding({ db, rpc }: Auditor, { block, blockHash, position, digest }: Checkpoint): Promise<boolean> {
  const event = await db.selectFrom('events').select('data').where('position', '=', position).executeTakeFirst()
  if (!event || decodeStamp(event.data).digest !== digest) return false
  return block <= (await getBlock(rpc, 'latest')).number && (await getBlock(rpc, block)).hash === blockHash
}

/**
 * Compares the read models with the hub's views, all at one block, while the indexer runs on. If a reorg takes that
 * block away meanwhile, what was found means nothing, and it starts again.
 */
export async function audit(auditor: Auditor): Promise<AuditReport> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    if (attempt > 1) await sleep(1000)
    const checkpoint = await readCheckpoint(auditor.db)
    if (!checkpoint) continue
    const report = await auditAt(auditor, checkpoint).catch(
      (error) =>
        new Error(
          `The hub cannot be read at block ${checkpoint.block}: ${describeError(error)}. The provider must keep that ` +
            'block’s state until the audit ends, so let the indexer catch up, or use an archive node.',
        ),
    )
    if (!(await isStanding(auditor, checkpoint))) continue
    if (report instanceof Error) throw report
    return report
  }
  throw new Error(
    'The read models are empty, or stand at a block that the chain does not have. Let the indexer catch up.',
  )
}
