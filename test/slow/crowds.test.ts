import { sql } from 'kysely'
import pg from 'pg'
import { encodeFunctionData, numberToHex, zeroAddress } from 'viem'
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { waitForReceipt } from '../../chain/transact.js'
import { followLog } from '../../db/followLog.js'
import { tryLease } from '../../db/leases.js'
import { builtInEngines } from '../../engine/index.js'
import { createProjection } from '../../indexer/project/createProjection.js'
import { createReplay } from '../../replay/createReplay.js'
import { log, mockArtifact, startTestChain } from '../support/chain.js'
import { createCli } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'
import { readTables } from '../support/tables.js'

const IN_ONE_BLOCK = 7000
const CROWD = 10_000
const FEW = 10
const ENTRIES_PER_TRANSACTION = 500
const GAS_PER_ENTRY = 400_000
let chain, database, cli, crowd, crowded, small

/** Mines one block, in which `count` new accounts enter a lobby. */
async function enterInOneBlock(lobbyId, count) {
  const { abi } = mockArtifact('Crowd')
  let hash
  await chain.client.setAutomine(false)
  for (let left = count; left > 0; left -= ENTRIES_PER_TRANSACTION) {
    const entries = Math.min(left, ENTRIES_PER_TRANSACTION)
    const data = encodeFunctionData({ abi, functionName: 'enter', args: [chain.hub, lobbyId, BigInt(entries)] })
    const gas = numberToHex(entries * GAS_PER_ENTRY)
    hash = await chain.rpc.request('eth_sendTransaction', [{ from: chain.owner, to: crowd, data, gas }])
  }
  // Mining so many can outlast a request's time-out, and a retry would mine a second block.
  await fetch(chain.rpcUrl, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'evm_mine', params: [] }),
  })
  await waitForReceipt(chain.rpc, hash, { timeoutMs: 30_000 })
  await chain.client.setAutomine(true)
}

async function sync() {
  const roles = await startRoles(chain, database)
  await caughtUp(chain, database, { timeout: 120_000 }).finally(roles.stop)
}

beforeAll(async () => {
  const args = ['--gas-limit', String(IN_ONE_BLOCK * GAS_PER_ENTRY)]
  ;[chain, database] = await Promise.all([startTestChain({ args }), createTestDatabase()])
  cli = createCli({ DATABASE_URL: database.url, RPC_URL: chain.rpcUrl, HUB_ADDRESS: chain.hub })
  const game = await chain.deployMock('ScriptedGame')
  crowd = await chain.deployMock('Crowd')
  await chain.writeHub(chain.owner, 'setGame', game, true, zeroAddress)
  ;[crowded, small] = [await chain.open(chain.owner, { game }), await chain.open(chain.owner, { game })]
  await enterInOneBlock(small, FEW)
  await enterInOneBlock(crowded, IN_ONE_BLOCK)
  await enterInOneBlock(crowded, CROWD - IN_ONE_BLOCK)
  await sync()
})
afterAll(async () => {
  await cli.close()
  await Promise.all([chain.stop(), database.stop()])
})

describe('7,000 entries in one block, and 10,000 in one lobby', () => {
  it('are indexed and replayed', async () => {
    const { rows } = await sql`
      select count(*)::int as entries from contributions where lobby_id = ${crowded}
      group by block_number order by block_number`.execute(database.db)
    expect(rows).toEqual([{ entries: IN_ONE_BLOCK }, { entries: CROWD - IN_ONE_BLOCK }])

    const { lobbies, participants, replays, replay_divergences } = await readTables(database)
    expect(lobbies[0]).toMatchObject({ id: crowded, participantCount: CROWD, contributionCount: CROWD })
    expect(participants).toHaveLength(CROWD + FEW)
    expect(replays[0]).toMatchObject({ lobbyId: crowded, position: lobbies[0].position, status: 'NO_ENGINE' })
    expect(replay_divergences).toEqual([])
  })

  it('are audited to the last participant, and rebuilt', async () => {
    const sound = await readTables(database)
    await sql`update participants set total_stake = 7 where index = ${CROWD - 1}`.execute(database.db)
    const { findings } = JSON.parse((await cli.run(['audit', '--json'])).stdout)
    expect(findings).toEqual([
      { subject: `lobby ${crowded}`, field: `participants.${CROWD - 1}.totalStake`, indexed: '7', chain: '0' },
    ])

    expect(await cli.run(['rebuild'])).toMatchObject({ code: 0 })
    expect(await readTables(database)).toEqual(sound)
  })
})

describe('one more entry', () => {
  // The readers run a step at a time on a copy of the log, through one connection, so that all it counts is theirs.
  let copy, history

  beforeAll(async () => {
    history = await chain.readHub('eventCount')
    for (const id of [small, small, crowded, small, crowded, crowded]) await enterInOneBlock(id, 1)
    await sync()
    copy = await createTestDatabase()
  })
  afterAll(() => copy.stop())

  async function copyRows(db, name, where = sql`true`) {
    const table = sql.table(name)
    const { rows } = await sql`select json_agg(${table})::text as json from ${table} where ${where}`.execute(
      database.db,
    )
    await sql`insert into ${table} select * from json_populate_recordset(null::${table}, ${rows[0].json})`.execute(db)
  }

  /** PostgreSQL's own counts, which include the rows that a scan reads and does not return. */
  async function rowCounts(db) {
    await sql`select pg_stat_force_next_flush()`.execute(db)
    const { rows } = await sql`
      select sum(seq_tup_read + coalesce(idx_tup_fetch, 0))::int as read,
        sum(n_tup_ins + n_tup_upd + n_tup_del)::int as written
      from pg_stat_user_tables`.execute(db)
    return rows[0]
  }

  async function costOf(db, step) {
    const before = await rowCounts(db)
    const query = vi.spyOn(pg.Client.prototype, 'query')
    while (await step());
    const statements = query.mock.calls.length
    query.mockRestore()
    const after = await rowCounts(db)
    return { statements, rowsRead: after.read - before.read, rowsWritten: after.written - before.written }
  }

  it('costs the projection and the replay the same in a lobby of 10,000 as in a lobby of 10', () =>
    copy.db.connection().execute(async (db) => {
      const lease = await tryLease({ db, role: 'indexer', seconds: 3600, log })
      const follow = (reader) => followLog({ db, lease, reader })
      const startReplay = () =>
        follow(createReplay({ db, chainId: chain.chainId, hub: chain.hub, engines: builtInEngines }))
      const project = follow(createProjection(db))
      let replay = startReplay()
      let position = history
      async function nextEntry() {
        await copyRows(db, 'events', sql`position = ${++position}`)
        return { projection: await costOf(db, project), replay: await costOf(db, replay) }
      }

      for (const table of ['chain', 'games']) await copyRows(db, table)
      await copyRows(db, 'events', sql`position <= ${history}`)
      for (const step of [project, replay]) while (await step());
      // Autovacuum would otherwise change the plans at a moment of its own.
      await sql`vacuum analyze`.execute(db)
      await nextEntry()

      const [inSmall, inCrowded] = [await nextEntry(), await nextEntry()]
      expect(inCrowded).toEqual(inSmall)
      for (const { rowsRead, rowsWritten } of Object.values(inCrowded)) {
        // A scan of a whole table would cost the same in both, too.
        expect(rowsRead).toBeLessThan(100)
        expect(rowsWritten).toBeGreaterThan(0)
      }

      // A replay that has just started holds no ledger, and reads each lobby's log once.
      replay = startReplay()
      await nextEntry()
      expect((await nextEntry()).replay.rowsRead).toBeGreaterThan(CROWD)
      expect((await nextEntry()).replay).toEqual(inSmall.replay)

      const [copied, indexed] = [await readTables({ db }), await readTables(database)]
      for (const table of ['lobbies', 'participants', 'replays']) expect(copied[table]).toEqual(indexed[table])
    }))
})
