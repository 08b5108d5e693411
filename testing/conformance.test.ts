import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, describe, expect, it } from 'vitest'
import { bonesBytecode, jackpotBytecode } from '../devnet/generated/bytecode.js'
import { bones, jackpot, reject } from '../engine/index.js'
import { conformance, runConformance } from './index.js'

const folder = mkdtempSync(join(tmpdir(), 'potkeeper kit '))
afterAll(() => rmSync(folder, { recursive: true }))

const usual = { engine: bones, contract: bonesBytecode, matches: 1 }
const run = (words, options) =>
  conformance({ ...usual, ...options })
    .find(({ name }) => name.includes(words))
    .run()

describe('the options', () => {
  it.each([
    [{ matches: 0 }, 'matches must be a whole number from 1 to 10000'],
    [{ matches: 10_001 }, 'matches must be a whole number from 1 to 10000'],
    [{ matches: Number.NaN }, 'matches must be a whole number'],
    [{ contract: undefined }, 'contract must be a path'],
    [{ media: ' ' }, 'media must be a path'],
    [{ engine: undefined }, 'engine must be an object'],
    [{ engine: { ...bones, view: undefined } }, 'engine.view must be a function'],
    [{ engine: { ...bones, codecs: { ...bones.codecs, move: {} } } }, 'engine.codecs.move.decode must be a function'],
    [{ configs: [] }, 'configs must be a function'],
    [{ goldens: 'golden' }, 'goldens'],
  ])('are refused, case %#', (options, expected) => {
    expect(() => conformance({ ...usual, ...options })).toThrow(expected)
  })

  it('decide whether the media and golden matches are checked', () => {
    const names = (options) => conformance({ ...usual, ...options }).map(({ name }) => name)
    const added = names({ media: 'm', golden: 'g' }).filter((name) => !names({}).includes(name))
    expect(added).toEqual(['ships media that passes the check', 'replays its golden matches'])
  })
})

describe('the media check', () => {
  it('names the file that is wrong', async () => {
    const media = join(folder, 'media')
    cpSync('media/bones', media, { recursive: true })
    await run('media', { media: pathToFileURL(media) })
    writeFileSync(join(media, 'cover', 'fr.svg'), '<svg/>')
    await expect(run('media', { media })).rejects.toThrow('cover/fr.svg')
  })
})

describe('the golden check', () => {
  it('names the file, step and field of a divergence', async () => {
    const engine = { ...bones, start: (ctx, call) => bones.start({ ...ctx, timestamp: 7n }, call) }
    await expect(run('golden', { engine, golden: ['test/golden/bones/win.json'] })).rejects.toThrow(
      /^test.golden.bones.win.json diverges at step 1, in ActionCommitted \(STATE\)\n {2}since: engine '7', chain '\d+'$/,
    )
  })

  it('takes a file that was saved differently, and passes over what an editor leaves beside it', async () => {
    const golden = join(folder, 'saved')
    mkdirSync(golden)
    const text = readFileSync('test/golden/bones/resign.json', 'utf8')
    writeFileSync(join(golden, 'Resign.JSON'), `\ufeff${text.replaceAll('\n', '\r\n')}`)
    for (const litter of ['._Resign.JSON', 'Resign.JSON~', 'README.md']) writeFileSync(join(golden, litter), 'x')
    await expect(run('golden', { golden })).resolves.toBeUndefined()
  })

  it.each([
    ['nowhere', 'nowhere does not exist'],
    ['docs', 'docs holds no .json file'],
    ['package.json', /package.json.*format/],
    ['test/golden/rps/win.json', /win.json: The match has the rules rps@1, and the engine is bones@1/],
  ])('refuses %s', async (golden, expected) => {
    await expect(run('golden', { golden })).rejects.toThrow(expected)
  })
})

it('passes no check of an engine that opens nothing', async () => {
  const engine = { ...bones, open: () => reject('Closed.') }
  await expect(run('deterministic', { engine })).rejects.toThrow('The engine opened no lobby')
})

it('puts the clock and the generators back, and allows a date that is made from the context', async () => {
  const ambient = () => [Date, Date.now, Math.random, performance.now, process.hrtime, crypto.getRandomValues]
  const before = ambient()
  const view = ({ timestamp }) => new Date(Number(timestamp) * 1000).toISOString()
  await run('no clock', { engine: { ...bones, view } })
  await expect(run('no clock', { engine: { ...bones, view: () => Date() } })).rejects.toThrow('view calls new Date()')
  expect(ambient()).toEqual(before)
})

it('runs without a test runner, and goes on after a failure', async () => {
  const heard = []
  const engine = { ...jackpot, outcome: () => undefined }
  const report = await runConformance({ engine, contract: jackpotBytecode, matches: 2 }, (result) => heard.push(result))
  expect(report).toMatchObject({ passed: false, results: heard, tally: { matches: 2 } })
  expect(heard.filter(({ error }) => error).map(({ name }) => name)).toEqual(['ranks players as it pays them'])
})
