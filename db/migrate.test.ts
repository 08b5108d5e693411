import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { sql } from 'kysely'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { createTestDatabase } from '../test/support/database.js'
import { bulkInsert, runStatements } from './bulkInsert.js'
import { migrate } from './migrate.js'

let database, folder
beforeAll(async () => {
  database = await createTestDatabase({ migrated: false })
  folder = mkdtempSync(join(tmpdir(), 'potkeeper-migrations-'))
  cpSync('migrations', folder, { recursive: true })
})
afterAll(async () => {
  await database.stop()
  rmSync(folder, { recursive: true })
})

describe('migrate', () => {
  it('applies each migration once, even when processes race', async () => {
    const applied = await Promise.all([1, 2, 3].map(() => migrate(database.db)))
    expect(applied.flat().filter((name) => name === '0001_core.sql')).toHaveLength(1)
  })

  it('takes a checkout with CRLF line ends for the same migrations', async () => {
    const path = join(folder, '0001_core.sql')
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('\n', '\r\n'))
    expect(await migrate(database.db, folder)).toEqual([])
  })

  it('leaves nothing of a migration that fails half way', async () => {
    writeFileSync(join(folder, '9999_next.sql'), 'create table half (id int); select 1 / 0')
    await expect(migrate(database.db, folder)).rejects.toThrow('division by zero')
    expect((await sql`select to_regclass('half') as half`.execute(database.db)).rows).toEqual([{ half: null }])
  })

  it('refuses a database from a newer release, and a migration that was edited', async () => {
    writeFileSync(join(folder, '9999_next.sql'), 'create table whole (id int)')
    expect(await migrate(database.db, folder)).toEqual(['9999_next.sql'])
    await expect(migrate(database.db)).rejects.toThrow('9999_next.sql, from a newer Potkeeper')
    appendFileSync(join(folder, '9999_next.sql'), ';')
    await expect(migrate(database.db, folder)).rejects.toThrow('is not the one that this database applied')
  })
})

describe('bulkInsert', () => {
  it('carries every type, nulls and awkward text whole, in more rows than a statement has parameters', async () => {
    await sql`create table mixed (id int8 primary key, n int4, flag bool, words text, blob bytea, amount numeric, doc jsonb, list text[])`.execute(
      database.db,
    )
    const types = {
      id: 'int8',
      n: 'int4',
      flag: 'bool',
      words: 'text',
      blob: 'bytea',
      amount: 'numeric',
      doc: 'jsonb',
      list: 'text[]',
    }
    const insert = bulkInsert('mixed', types, ['id'])
    const full = {
      n: -7,
      flag: true,
      words: `"é', \\ {NULL} 🎲`,
      blob: '0x00ff',
      amount: 2n ** 256n,
      doc: { aKey: ["'"] },
      list: ['0xaa', '0xbb'],
    }
    const empty = { n: null, flag: null, words: null, blob: null, amount: null, doc: null, list: [] }
    const rows = Array.from({ length: 10_000 }, (_, id) => ({ id: BigInt(id), ...(id % 2 ? full : empty) }))
    await runStatements(database.db, [insert([{ id: 1n, ...empty }]), insert([]), insert(rows)])
    expect((await sql`select * from mixed order by id`.execute(database.db)).rows).toEqual(rows)
  })
})
