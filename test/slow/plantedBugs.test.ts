import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { bundle } from '../../scripts/bundle.mjs'
import { simulate } from '../simulation/simulate.js'
import { startWorld } from '../simulation/startWorld.js'

let world
beforeAll(async () => {
  world = await startWorld()
})
afterAll(() => world.stop())

/** A copy of the built package with one line changed. Returns its command. */
async function plant(file, sound, buggy) {
  const copy = mkdtempSync(join(tmpdir(), 'potkeeper-bug-'))
  onTestFinished(() => rmSync(copy, { recursive: true }))
  for (const path of ['dist', 'migrations', 'package.json']) cpSync(path, join(copy, path), { recursive: true })
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'))
  const source = readFileSync(join(copy, file), 'utf8')
  expect(source).toContain(sound)
  writeFileSync(join(copy, file), source.replace(sound, buggy))
  await bundle(copy)
  return join(copy, 'dist/bin/potkeeper.js')
}

describe('the simulation can fail', { timeout: 400_000 }, () => {
  it.each([
    ['digests are not checked', 'dist/indexer/ingest/verifyLogs.js', 'computed.startsWith(claimed)', 'computed'],
    ['a reorg leaves settlements behind', 'dist/indexer/project/createProjection.js', "'settlements',", ''],
  ])('when %s', async (_, file, sound, buggy) => {
    const main = await plant(file, sound, buggy)
    const runSeeds = async () => {
      for (let seed = 1; seed <= 20; seed++) await simulate({ ...world, main, patienceMs: 15_000 }, seed)
    }
    await expect(runSeeds()).rejects.toThrow(/to deeply equal.*Repeat it with: npm run simulate -- --seeds \d+/s)
  })
})
