import { readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { parseGoldenMatch } from '../../engine/index.js'
import { createCli } from '../support/cli.js'
import { playedHistory } from '../support/playedHistory.js'
import { readTables } from '../support/tables.js'

let history, cli, games, tablesBefore

const run = (...args) => cli.run(['replay', ...args], { DATABASE_URL: history.database.url })
const offline = (...args) => cli.run(['replay', ...args])

beforeAll(async () => {
  history = await playedHistory()
  const { chain } = history
  games = { ...chain.games, scripted: history.mocks.scripted, unplayed: await chain.deployMock('ScriptedGame') }
  await chain.writeHub(chain.owner, 'setGame', games.unplayed, true, chain.owner)
  await history.sync()
  tablesBefore = await readTables(history.database)

  cli = createCli()
  const modules = {
    'drifted.ts': 'export const engine = driftedBones(bones); export const sides: number = 6',
    'same.mjs': 'export default bones; export const other = driftedBones(bones)',
    'second.ts': 'export default driftedBones(bones, { rulesVersion: 2 })',
    'two.ts': 'export { bones }; export const other = driftedBones(bones)',
    'half.ts': 'export default { ...bones, applyMove: undefined }',
  }
  writeFileSync(cli.path('driftedBones.mjs'), readFileSync(resolve('test/support/driftedBones.ts')))
  const imports = `import { bones } from 'potkeeper/engine'\nimport { driftedBones } from './driftedBones.mjs'\n`
  for (const [name, source] of Object.entries(modules)) writeFileSync(cli.path(name), imports + source)
})
afterAll(() => Promise.all([cli.close(), history.stop()]))

describe('a lobby', () => {
  it('is printed step by step, with decoded moves', async () => {
    const { code, stdout } = await run('1')
    expect(code).toBe(0)
    expect(stdout).toContain('opens the lobby with {"requiredStake":"1000","turnSeconds":60}')
    expect(stdout).toMatch(/ 5 {2}0x\w{4}…\w{4} plays {"kind":"PLACE","column":0}\n.*boards\.0\.0\.0 = 1/)
    expect(stdout).toContain('VERIFIED: the engine agrees with the chain, to step 8 (WAITING_PLAYER_ACTION)')
  })

  it('shows its diff and exits with 1, and its export says the same with no database', async () => {
    const { code, stdout, stderr } = await run('#2', '--export', 'drift.json')
    expect([code, stderr]).toEqual([1, 'Lobby 2 diverges at step 8.\n'])
    expect(stdout).toMatch(/ 8 .*PLACE.*\n.*\n.*! {2}STATE divergence.*\n.*boards\.0\.0\.0 is 1 on chain and null in/)
    const printed = stdout.replace('Wrote the golden match to drift.json.\n', '')
    expect(await offline('drift.json')).toMatchObject({ code: 1, stdout: printed })

    writeFileSync(cli.path('utf16.json'), `\uFEFF${readFileSync(cli.path('drift.json'))}`, 'utf16le')
    expect((await offline('utf16.json', '--engine', 'drifted.ts')).code).toBe(0)
  })

  it('takes another engine, and reports as JSON', async () => {
    const { code, stdout } = await run('1', '--engine', './drifted.ts', '--json')
    const report = JSON.parse(stdout)
    expect(code).toBe(1)
    expect(report).toMatchObject({ lobbyId: '1', status: 'DIVERGED', engineBuild: 'bones@1+drifted' })
    expect(report.steps.at(-1)).toMatchObject({ step: 8, move: { kind: 'PLACE' }, divergences: report.divergences })
    expect(report.divergences).toMatchObject([{ kind: 'STATE', diff: [{ path: 'boards.0.0.0', engine: 1 }] }])
  })

  it('says so if its game has no engine, and its export then needs one', async () => {
    const { code, stdout } = await run('3', '--export', 'plain.json')
    expect([code, stdout]).toEqual([0, expect.stringContaining('NO_ENGINE: only the hub’s arithmetic was checked')])
    expect(await offline('plain.json')).toMatchObject({ code: 2, stderr: expect.stringContaining('needs an engine') })
  })

  it('is exported with the gaps of its hub', async () => {
    const setGaps = (gaps) => history.database.db.updateTable('chain').set({ gaps }).execute()
    await setGaps(['digest', 'gameState'])
    // With no state to compare, the drift has not yet had any effect that shows.
    const results = [await run('2', '--export', 'gaps.json'), await run('--game', games.bonesDrifted)]
    await setGaps([])
    expect(results.map(({ code }) => code)).toEqual([0, 0])
    expect(parseGoldenMatch(readFileSync(cli.path('gaps.json'), 'utf8'), '').gaps).toEqual(['digest', 'gameState'])
  })
})

describe('a game', () => {
  it('passes an engine that agrees with every match', async () => {
    const { code, stdout } = await run('--game', games.bones.toUpperCase(), '--engine', 'same.mjs')
    expect([code, stdout]).toEqual([0, expect.stringMatching(/replayed 1 match \(8 steps\).*\nNo divergence/)])
  })

  it('fails one that would diverge', async () => {
    const { code, stdout } = await run('--game', games.bones, '--engine', 'drifted.ts', '--json')
    expect(code).toBe(1)
    expect(JSON.parse(stdout)).toMatchObject({
      ok: false,
      divergedMatches: 1,
      divergences: [{ lobbyId: '1', step: 8 }],
    })
  })
})

it.each([
  [() => [], 'Say what to replay'],
  [() => ['99'], 'There is no lobby 99'],
  [() => [games.bones], 'use --game'],
  [() => ['same.mjs'], 'same.mjs: line 1, column 1 is not JSON'],
  [() => ['1', '--export', 'no/folder.json'], '--export cannot write "no/folder.json"'],
  [() => ['1', '--engine', 'none.ts'], 'there is no such file'],
  [() => ['1', '--engine', 'two.ts'], 'several engines: bones, other'],
  [() => ['1', '--engine', 'half.ts'], 'default.applyMove: '],
  [() => ['--game', games.bones, '--engine', 'second.ts'], 'has the rules bones@1, and the engine is bones@2'],
  [() => ['--game', games.unplayed, '--engine', 'same.mjs'], 'has no matches'],
  [() => ['--game', games.scripted], 'has no engine'],
  [() => ['--game', history.chain.hub], 'knows no game'],
])('exits with 2 where nothing can be checked: %#', async (args, message) => {
  expect(await run(...args())).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) })
})

it('has written nothing', async () => {
  expect(await readTables(history.database)).toEqual(tablesBefore)
})
