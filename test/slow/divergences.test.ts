import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { sql } from 'kysely'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { bindRules, bones } from '../../engine/index.js'
import { replayGame } from '../../replay/replayGame.js'
import { groupDivergences } from '../../replay/report/groupDivergences.js'
import { readDivergences } from '../../replay/report/readDivergences.js'
import { createCli } from '../support/cli.js'
import { driftedBones } from '../support/driftedBones.js'
import { addDuties, addTransactions } from '../support/keeperRows.js'
import { playedHistory } from '../support/playedHistory.js'

// Lobby 1 has a divergence that was cured, and lobby 2 one that is open.
let history, db, cli, games

beforeAll(async () => {
  history = await playedHistory()
  ;({ db } = history.database)
  ;({ games } = history.chain)
  await history.sync([driftedBones(bones)])
  // Nothing says that the replay is behind until it has met the new engine.
  await sql`update cursors set refold_from = 0 where name = 'replay'`.execute(db)
  await history.sync()
  cli = createCli({ DATABASE_URL: history.database.url })
})
afterAll(() => Promise.all([cli.close(), history.stop()]))

const run = (...args) => cli.run(['divergences', ...args])
const json = async (...args) => JSON.parse((await run(...args, '--json')).stdout)

async function list(filter, from = db) {
  const rows = []
  for await (const row of readDivergences(from, filter, 10)) rows.push(row)
  return rows
}

describe('docs/sql.md', () => {
  const blocks = [...readFileSync('docs/sql.md', 'utf8').matchAll(/```sql\n(.*?)```/gs)].map(([, text]) => text)
  const [createRole, ...recipes] = blocks
  // A role belongs to the whole server, which other tests share.
  const role = `analyst_${randomBytes(6).toString('hex')}`
  const asAnalyst = (work) =>
    db.transaction().execute(async (tx) => {
      await sql.raw(`set local role ${role}`).execute(tx)
      return work(tx)
    })
  const query = (text) => asAnalyst(async (tx) => (await sql.raw(text).execute(tx)).rows)

  beforeAll(() => sql.raw(createRole.replaceAll('analyst', role)).execute(db))
  afterAll(() => sql.raw(`drop owned by ${role}; drop role ${role}`).execute(db))

  it('has recipes that give the right answers', async () => {
    await sql`
      insert into stuck_lobbies (lobby_id, kind, reason, state_digest)
      select id, 'REFUSED', 'It reverts.', case id when 1 then state_digest else '0x' end from lobbies`.execute(db)
    await addDuties(db, { status: 'LEFT', amount: 7n }, { lobbyId: 2n, status: 'DONE', gasCost: 9n })
    await addTransactions(db, { sender: history.chain.owner })
    await sql`
      insert into keeper_broadcasts (hash, transaction_id, version, duty_ids, is_no_op, max_fee_per_gas,
        max_priority_fee_per_gas, sent_block)
      select '0x0' || n, id, n, '{}', false, 10 + n, 1, 1 from keeper_transactions, generate_series(0, 1) n`.execute(db)
    const answers = []
    for (const recipe of recipes) answers.push(await query(recipe))
    expect(answers).toMatchObject([
      [{ player: history.chain.players[0], matches: 1n, wins: 1n }],
      [{ matches: 1n, staked: 5000n }],
      [{ id: 1n, held: 2000n, reason: 'It reverts.' }],
      [{ kind: 'refund', status: null }],
      [{ status: 'LEFT', duties: 1n, atStake: 7n }],
      [{ kind: 'refund', duties: 1n, cost: 9n }],
      [{ nonce: 0, version: 1, maxFeePerGas: 11n }],
      [{ game: games.bonesDrifted, kind: 'STATE', field: 'boards.*.*.*', divergences: 1n, firstLobby: 2n }],
      [{ lobbyId: 2n, step: 8, actor: history.chain.players[1] }],
      [
        { percentVerified: 0n },
        { percentVerified: 0n },
        { game: games.bones, percentVerified: 100n, divergedPots: 0n },
      ],
      [{ foundBy: 'bones@1+drifted', resolvedBy: 'bones@1+1.0.0', divergences: 1n }],
    ])
  })

  it('has a role that reads later tables too, and writes nothing', async () => {
    await sql`create table later as select 1 as one`.execute(db)
    expect(await query('select * from later')).toEqual([{ one: 1 }])
    for (const write of ['delete from events', 'update cursors set position = 0', 'create table mine ()']) {
      await expect(query(write)).rejects.toThrow('permission denied')
    }
  })

  it('has a role that is enough for the analyst’s commands', async () => {
    const stage = { ...history.chain, rulesOf: () => bindRules(bones) }
    const { signal } = new AbortController()
    await asAnalyst(async (tx) => {
      expect(await replayGame({ db: tx, stage, game: games.bones, signal })).toMatchObject({ matches: 1 })
      expect(await list({}, tx)).toHaveLength(2)
    })
    // The embedded database lets no second user log in.
    const url = new URL(history.database.url)
    if (process.env.TEST_DATABASE_URL) Object.assign(url, { username: role, password: 'choose-a-password' })
    for (const args of [['replay', '1'], ['replay', '--game', games.bones], ['divergences']]) {
      expect((await cli.run(args, { DATABASE_URL: url.href })).code).toBe(0)
    }
  })
})

describe('potkeeper divergences', () => {
  it('prints a table, newest first', async () => {
    const { code, stdout } = await run()
    expect(code).toBe(0)
    expect(stdout.trim().split('\n')).toEqual([
      expect.stringMatching(/^lobby +step +block +game +engine +kind +status +difference$/),
      expect.stringMatching(/^2 +8 .* STATE +open +boards\.0\.0\.0 is 1 on chain and null in the replay$/),
      expect.stringMatching(/^1 +8 .* bones@1\+drifted +STATE +resolved by bones@1\+1\.0\.0 /),
    ])
  })

  it('filters', async () => {
    const [newer, older] = await list({})
    for (const [filter, lobbies] of [
      [{ game: games.bones }, [1n]],
      [{ game: 'BONES' }, [2n, 1n]],
      [{ game: 'rps' }, []],
      [{ lobby: 2n }, [2n]],
      [{ lobby: 0n }, []],
      [{ kind: ['phase'] }, []],
      [{ field: 'boards' }, [2n, 1n]],
      [{ field: 'boards.*.0' }, [2n, 1n]],
      ...['board', 'boards.1', 'b.ards', "(['\\"].map((field) => [{ field }, []]),
      [{ build: 'drifted' }, [1n]],
      [{ build: 'bones@1+1.0.0' }, [2n]],
      [{ open: true }, [2n]],
      [{ resolved: true }, [1n]],
      [{ fromBlock: newer.blockNumber }, [2n]],
      [{ toBlock: older.blockNumber }, [1n]],
    ]) {
      expect([filter, (await list(filter)).map(({ lobbyId }) => lobbyId)]).toEqual([filter, lobbies])
    }
  })

  it('takes every filter at once, as people type them', async () => {
    const flags = { game: games.bones.toUpperCase(), lobby: ' 1', kind: 'state, Phase', field: 'Boards[0][]' }
    const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value])
    expect(
      await json(...args, '--build', '"drifted"', '--resolved', '--from-block', '0', '--to-block', '1,000'),
    ).toMatchObject({
      divergences: [{ lobbyId: '1', rulesId: 'bones', resolvedBy: 'bones@1+1.0.0', engineValue: { die: null } }],
    })
  })

  it.each([
    [['--game', 'bnoes'], 'knows no game "bnoes". Give an address, or one of: bones'],
    [['--kind', 'odd'], 'must be one of state, phase'],
    [['--from-block', '9', '--to-block', '3'], '--from-block 9 is after --to-block 3'],
  ])('refuses %j', async (args, message) => {
    expect(await run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
  })

  it('writes only the header if there is nothing to export', async () => {
    const { stdout } = await run('--lobby', '3', '--group-by', 'kind', '--csv')
    expect(stdout).toBe('\uFEFFkind,divergences,open,lobbies,first_lobby,first_block,last_block\n')
  })

  describe('with more than a page of them', () => {
    const diff = [
      { path: 'pots.10.p2', engine: '=1+1', chain: String(10n ** 18n + 1n) },
      { path: 'pots.11.p2', engine: 1, chain: 2 },
      { path: 'turn', engine: 0, chain: 1 },
    ]
    beforeAll(() =>
      sql`
        insert into replay_divergences
        select 1000 + n, lobby_id, seq, block_number, n, other, event, engine_build, engine_value, chain_value,
          ${JSON.stringify(diff)}, transaction_hash
        from replay_divergences, generate_series(1, 400) n, unnest(array['FOLD', 'CLAIM', 'PHASE']) other
        where lobby_id = 2`.execute(db),
    )

    it('says that a table is cut, and exports every row once', async () => {
      const lines = (await run()).stdout.trim().split('\n')
      expect([lines.length, lines.at(-1)]).toEqual([52, expect.stringContaining('the newest 50, and there are more')])
      const { divergences } = await json()
      expect([divergences.length, new Set(divergences.map((row) => row.position + row.kind)).size]).toEqual([
        1202, 1202,
      ])

      const csv = (await run('--csv')).stdout.trimEnd().split('\n')
      expect(csv).toHaveLength(1203)
      expect(csv[1]).toContain(
        `2,400,PHASE,ActionCommitted,${games.bonesDrifted},bones,pots.10.p2,'=1+1,'1000000000000000001,`,
      )
    })

    it('groups them, with indexes folded together', async () => {
      expect(await groupDivergences(db, {}, ['field'], 10)).toMatchObject([
        { field: 'pots.*.p2', divergences: 1200, lobbies: 1 },
        { field: 'turn', divergences: 1200 },
        { field: 'boards.*.*.*', divergences: 2, open: 1, lobbies: 2, firstLobby: 1n },
      ])
      expect(await groupDivergences(db, {}, ['game'], 1)).toMatchObject([{ rulesId: 'bones', divergences: 1201 }])
      expect(await json('--group-by', '--field', 'turn', '--kind', 'fold')).toMatchObject({
        groups: [{ game: games.bonesDrifted, kind: 'FOLD', field: 'turn', divergences: 400 }],
      })
    })
  })
})
