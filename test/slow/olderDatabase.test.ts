import { sql } from 'kysely'
import { expect, it, onTestFinished } from 'vitest'
import { lobbiesIn } from '../../db/lobbySelection.js'
import { migrate, readMigrations } from '../../db/migrate.js'
import { readSyncStatus } from '../../db/readSyncStatus.js'
import { readTails } from '../../indexer/ingest/storedLog.js'
import { readDivergences } from '../../replay/report/readDivergences.js'
import { readPreviewed } from '../../replay/runs/recheckPreviews.js'
import { createOlderDatabase } from '../support/database.js'

const address = `0x${'ab'.repeat(20)}`
const hash = `0x${'cd'.repeat(32)}`

it('brings a database of migrations 0001 and 0002 up to date, with every row that it had', async () => {
  const { db, stop } = await createOlderDatabase(2)
  onTestFinished(stop)
  const [core, games, ...later] = readMigrations()
  // An edit would lock every such database out.
  expect([core.checksum, games.checksum]).toEqual([
    'd84f3f724c22a5d3393944ecc33a05b9a22bfe6cdecf4cd8fccd485f8e8d4343',
    '607bddde54ffb5aa54f711f0a70fa43984aa0596438adf1117e3bef7c9a55152',
  ])
  await sql
    .raw(`
      insert into chain (chain_id, hub, log_length) values (8453, '${address}', 1);
      insert into events values (1, 0, 7, 100, 1700000000, 'LobbyOpened', '${address}', '${hash}', '${hash}', '\\x01', '\\x02');
      insert into stuck_lobbies (lobby_id, kind, reason, state_digest) values (9, 'SILENT', 'Nobody moves', '${hash}');
      insert into duties values
        ('7:4:forfeit', 7, 'forfeit', 'DONE', 0, null, '${address}', '${hash}', 90000, '2026-01-01', '2026-01-01'),
        ('8:payout', 8, 'payout', 'REFUSED', 12, 'Blacklisted', '${address}', null, 0, '2026-03-01', '2026-02-01'),
        ('9:0:cancel', 9, 'cancel', 'FAILED', 1, 'It reverted', null, '${hash}', 30000, '2026-03-02', '2026-03-01')`)
    .execute(db)
  const read = () =>
    Promise.all(
      ['chain', 'events', 'stuck_lobbies', 'cursors', 'duties'].map(
        async (table) => (await sql.raw(`select * from ${table} order by 1`).execute(db)).rows,
      ),
    )
  const before = await read()

  expect(await migrate(db)).toEqual(later.map(({ name }) => name))
  const after = await read()
  expect(after).toMatchObject(before)
  const duties = after.at(-1)
  expect(duties).toMatchObject(
    ['MOVE', 'PAYMENT', 'MOVE'].map((lane, index) => ({ lane, openedAt: duties[index].updatedAt })),
  )
  expect(new Set(duties.map(({ number }) => number)).size).toBe(3)
})

it('keeps the divergences of a database of migrations 0001 to 0004, and lists them alike before and after', async () => {
  const { db, stop } = await createOlderDatabase(4)
  onTestFinished(stop)
  await sql`insert into replay_divergences values (3, 7, 2, 100, 1, 'SETTLEMENT', 'LobbyResolved', null, '1', '2', '[]', ${hash})`.execute(
    db,
  )
  const list = async () => (await readDivergences(db, {}, 1).next()).value
  const before = await list()
  expect(before).toMatchObject({ lobbyId: 7n, kind: 'SETTLEMENT' })
  expect(await readPreviewed(db, lobbiesIn([7n]))).toEqual([])
  expect(await migrate(db)).toContain('0006_runs.sql')
  expect(await list()).toStrictEqual(before)
})

it('takes all the log of a database from before tournaments for the hub’s, and goes on from its tail', async () => {
  const { db, stop } = await createOlderDatabase(11)
  onTestFinished(stop)
  const digest = hash.slice(0, 50)
  await sql
    .raw(`
      insert into chain (chain_id, hub, log_length, log_digest) values (8453, '${address}', 3, '${digest}');
      insert into events select n, n - 1, 7, 100 + n, 1700000000, 'Contributed', '${address}', '${hash}', '${hash}', '\\x01', '\\x02'
        from generate_series(1, 3) n;
      update cursors set position = 2`)
    .execute(db)
  const read = async () => (await sql`select * from events order by position`.execute(db)).rows
  const before = await read()

  expect(await migrate(db)).toContain('0012_tournament_log.sql')
  expect(await read()).toEqual(before.map((row) => ({ ...row, tournamentId: null, hubEventCount: null })))
  expect(await readTails(db)).toEqual({ tail: { count: 3n, digest }, tournaments: undefined })
  expect(await readSyncStatus(db)).toMatchObject({ logLength: 3n, projectedCount: 2n, eventCount: 2n, digest })
})
