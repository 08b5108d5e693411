import { sql } from 'kysely'
import { describe, expect, it } from 'vitest'
import { createSnapshots } from '../../db/snapshot/createSnapshots.js'
import { addChain, addEntry, addLobbies, addSteps, alice, bob, range } from './rows.js'
import { afterNextStatement, ask, changesMade, db, isEmbedded, lockSteps, read, seen, useOptions } from './serveApi.js'

describe('a response', () => {
  const query = `{
    lobby(id: 1) { step final participants { totalCount nodes { address } } steps { nodes { step } } }
    lobbies { totalCount nodes { contributions { totalCount } } }
  }`

  it('shows nothing of a change between two of its statements, and the next shows all of it', async () => {
    await Promise.all([addChain(), addLobbies({ step: 0 }), addEntry(1n, alice)])
    const before = await read(query)
    afterNextStatement(async () => {
      await db.updateTable('lobbies').set({ step: 1 }).execute()
      await db.updateTable('chain').set({ finalizedBlock: 1n }).execute()
      await Promise.all([addEntry(1n, bob, 1), addSteps(1n, ['START']), addLobbies({ id: 2n })])
    })
    expect(await read(query)).toEqual(before)
    await changesMade()
    expect(before.lobby).toMatchObject({ step: 0, final: true, participants: { totalCount: 1 }, steps: { nodes: [] } })
    expect(await read(query)).toMatchObject({
      lobby: { step: 1, final: false, participants: { totalCount: 2 }, steps: { nodes: [{ step: 1 }] } },
      lobbies: { totalCount: 2 },
    })
  })

  it('gives up on a statement that takes too long, and the API goes on', async () => {
    await addLobbies({})
    useOptions({ policy: { statementTimeoutMs: 200 } })
    const askSteps = () => ask('{ lobby(id: 1) { steps { totalCount } } }')
    const answered = { data: { lobby: { steps: { totalCount: 0 } } } }
    await expect.poll(askSteps).toEqual(answered)
    const unlock = await lockSteps()
    expect(await askSteps()).toMatchObject({ data: { lobby: null }, errors: [{ extensions: { code: 'TIMEOUT' } }] })
    await unlock()
    await expect.poll(askSteps).toEqual(answered)
    expect(new Set(seen.logged.map(({ msg }) => msg.includes('API_STATEMENT_TIMEOUT_MS')))).toEqual(new Set([true]))
  })
})

describe('a snapshot', () => {
  const [timedOut, busy] = [new Error('timed out'), new Error('busy')]
  const start = (rules = {}) =>
    createSnapshots(db, { timeoutMs: 120_000, waitMs: 120_000, timedOut: () => timedOut, busy: () => busy, ...rules })
  const one = async (db, statement) => Object.values((await statement.execute(db)).rows[0])[0]
  const countLobbies = (db) => one(db, sql`select count(*)::int from lobbies`)
  const kind = {}

  /** Holds a snapshot open, after its first statement, until it is called off. */
  async function hold(inSnapshot, kind?) {
    let release
    let done
    await new Promise((begun) => {
      done = inSnapshot(async (db) => {
        await countLobbies(db)
        await new Promise((resolve) => {
          release = resolve
          begun()
        })
      }, kind)
    })
    return () => Promise.all([release(), done])
  }

  it('is shared by calls of a kind that come together, of which one may fail alone', async () => {
    const inSnapshot = start()
    const divide = (by) =>
      inSnapshot(async (db) => {
        const quotient = await one(db, sql`select 6 / ${by}::int`).catch(({ code }) => code)
        return { quotient, begun: await one(db, sql`select now()::text || pg_backend_pid()`) }
      }, kind)
    const results = await Promise.all([3, 0, 2, 0, 1].map(divide))
    expect(results.map(({ quotient }) => quotient)).toEqual([2, '22012', 3, '22012', 6])
    expect(new Set(results.map(({ begun }) => begun)).size).toBe(1)
  })

  it('outlasts a failed statement, and cannot write', async () => {
    let added
    const counts = await start()(async (snapshot) => {
      const first = await countLobbies(snapshot)
      added = addLobbies({})
      if (!isEmbedded) await added
      await expect(snapshot.deleteFrom('lobbies').execute()).rejects.toThrow('read-only transaction')
      await expect(sql`not sql`.execute(snapshot)).rejects.toThrow('syntax error')
      await expect(sql`select 1.5`.execute(snapshot)).rejects.toThrow('BigInt')
      return [first, await countLobbies(snapshot)]
    })
    await added
    expect(counts).toEqual([0, 0])
  })

  it('takes no newcomer once it has begun, who could miss its own write', async () => {
    const inSnapshot = start()
    const release = await hold(inSnapshot, kind)
    const added = addLobbies({})
    if (isEmbedded) await release()
    await added
    expect(await inSnapshot(countLobbies, kind)).toBe(1)
    await release()
  })

  it('reads as the pool does, through more statements than it keeps prepared', async () => {
    await addLobbies({})
    const select = (db, i) => db.selectFrom('lobbies').selectAll().select(sql.lit(i).as('someNumber')).execute()
    const [row] = await select(db, 0)
    const numbers = [...range(210), ...range(5)]
    const rows = await start()((db) => Promise.all(numbers.map((i) => select(db, i))))
    expect(rows).toEqual(numbers.map((someNumber) => [{ ...row, someNumber }]))
  })

  it('refuses those who wait too long for a connection, and never takes a writer’s', async () => {
    const releases = []
    for (const _ of range(isEmbedded ? 1 : 8)) releases.push(await hold(start()))
    await expect(start({ waitMs: 20 })(countLobbies)).rejects.toBe(busy)
    const waiting = range(20).map(() => start()(countLobbies))
    const added = addLobbies({})
    if (!isEmbedded) await added
    await Promise.all([...releases.map((release) => release()), added])
    // On the embedded database the writer is next, or nearly, and does not wait for the crowd.
    expect((await Promise.all(waiting)).at(-1)).toBe(1)
  })

  it('ends when its time is up, though its user does not', async () => {
    const stalled = start({ timeoutMs: 50 })(async (snapshot) => {
      for (;;) await countLobbies(snapshot)
    })
    await expect(stalled).rejects.toBe(timedOut)
    await addLobbies({})
    expect(await start()(countLobbies)).toBe(1)
  })

  it('fails whole if its connection is lost, and never goes on in another', async () => {
    const lost = start()(async (snapshot) => {
      await countLobbies(snapshot)
      // The embedded database would lose its only session.
      const loss = isEmbedded ? sql`rollback` : sql`select pg_terminate_backend(pg_backend_pid())`
      await loss.execute(snapshot).catch(() => {})
      await sql`not sql`.execute(snapshot).catch(() => {})
      return countLobbies(snapshot)
    })
    await expect(lost).rejects.toThrow(/terminat|can only be used in transaction blocks/i)
    expect(await start()(countLobbies)).toBe(0)
  })
})
