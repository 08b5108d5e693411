import { spawnSync } from 'node:child_process'
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { curves, powersOfTau, zKey } from 'snarkjs'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { circuitFile } from '../../circuits/circuitFile.js'
import { loadDeckKeys } from '../../circuits/deckKeys.js'
import { readSections } from '../../circuits/readSections.js'
import { compileCircuit } from '../../scripts/deck/compileCircuit.js'
import { contractPath, exportKeys } from '../../scripts/deck/exportKeys.js'
import { findStrayFiles } from '../../scripts/deck/findStrayFiles.js'
import { makeKeys } from '../../scripts/deck/makeKeys.js'

const scratch = mkdtempSync(join(tmpdir(), 'deck-keys-'))
const at = (name) => join(scratch, name)

afterAll(async () => {
  await (await curves.getCurveFromName('bn128')).terminate()
  rmSync(scratch, { recursive: true })
})

// Powers of tau for the deck take minutes to make, so the ceremony is held for a small circuit with four public signals.
describe('a ceremony', () => {
  const circuit = { power: 3, compile: () => ({ r1cs: at('small.r1cs') }) }
  const beacon = 'ab'.repeat(32)

  async function turn(options, of = circuit) {
    const said = []
    await makeKeys({ ptau: at('good.ptau'), ...options }, of, (line) => said.push(line))
    return said
  }

  beforeAll(async () => {
    writeFileSync(
      at('small.circom'),
      `pragma circom 2.2.0;
      template Small() { signal input a, b, c; signal output x, y; x <== a * c; y <== b * c; }
      component main {public [a, b]} = Small();`,
    )
    const compile = ['node_modules/circom2/cli.js', at('small.circom'), '--r1cs', '-o', scratch]
    expect(spawnSync(process.execPath, compile).status).toBe(0)
    await powersOfTau.newAccumulator(await curves.getCurveFromName('bn128'), 3, at('empty.ptau'))
    await powersOfTau.contribute(at('empty.ptau'), at('raw.ptau'), 'someone', 'one')
    await powersOfTau.preparePhase2(at('raw.ptau'), at('good.ptau'))
    await powersOfTau.contribute(at('empty.ptau'), at('raw2.ptau'), 'someone else', 'two')
    await powersOfTau.preparePhase2(at('raw2.ptau'), at('other.ptau'))
    writeFileSync(at('short.ptau'), readFileSync(at('good.ptau')).subarray(0, -1))
    await turn({ name: 'Zoë: 1', out: at('first') })
  })

  it('passes from hand to hand, ends with a beacon, and shows each their own contribution', async () => {
    const [, , added] = await turn({ from: at('first'), name: 'Bob', out: at('second') })
    await turn({ from: at('second'), beacon, out: at('deep/last') })
    expect((await turn({ from: at('deep/last') })).slice(1)).toEqual([
      expect.stringMatching(/^Verified contribution #1 Zoë: 1: [0-9a-f]{128}$/),
      added.replace('Added', 'Verified contribution #2'),
      expect.stringMatching(/^Verified contribution #3 beacon: /),
    ])
    const keys = ['first', 'second', 'deep/last'].map((name) => loadDeckKeys(at(name)))
    expect(new Set(keys.map(({ words }) => words[10])).size).toBe(3)
    expect(keys[2].isDevelopment).toBe(false)
    expect(statSync(at('deep/last')).mode & 0o777).toBe(0o755)
    expect(readdirSync(at('deep/last')).sort()).toEqual(['DeckVerifier.sol', 'deck.zkey', 'verification_key.json'])
  })

  it.each([
    [{ ptau: at('none.ptau') }, /There is no file at/],
    [{ ptau: at('small.circom') }, /is not a powers-of-tau file/],
    [{ ptau: at('short.ptau') }, /is cut short/],
    [{ ptau: at('empty.ptau') }, /has no contributions/],
    [{ ptau: at('raw.ptau') }, /is not prepared/],
    [{ ptau: at('other.ptau'), from: at('first') }, /are not of this circuit and .*other\.ptau/],
    [{ from: at('nowhere') }, /Cannot read/],
    [{ name: undefined, beacon }, /The first turn needs --name/],
    [{ name: 'x'.repeat(65) }, /1 to 64 characters/],
    [{ beacon: 'abcd' }, /32 to 255 bytes/],
    [{ out: undefined }, /Give --out/],
    [{ out: at('first') }, /never overwritten/],
  ])('refuses, and writes nothing (%#)', async (options, message) => {
    await expect(turn({ name: 'Eve', out: at('refused'), ...options })).rejects.toThrow(message)
    expect(readdirSync(scratch).filter((name) => name.startsWith('refused'))).toEqual([])
  })

  it('refuses keys that only a beacon has changed', async () => {
    cpSync(at('first'), at('public'), { recursive: true })
    await zKey.newZKey(at('small.r1cs'), at('good.ptau'), at('bare.zkey'))
    await zKey.beacon(at('bare.zkey'), at('public/deck.zkey'), 'beacon', beacon, 10)
    const texts = await exportKeys(at('public/deck.zkey'))
    for (const [name, text] of Object.entries(texts)) writeFileSync(at(`public/${name}`), text)
    await expect(turn({ from: at('public') })).rejects.toThrow(/no secret contribution/)
  })

  it('says in one line that a file is too small for the deck, by a path from where npm was called', () => {
    const command = ['run', '--silent', '--prefix', process.cwd(), 'deck:keys', '--', '--ptau', 'good.ptau']
    const { status, stderr } = spawnSync('npm', [...command, '--name', 'Eve', '--out', 'keys'], {
      cwd: scratch,
      encoding: 'utf8',
    })
    expect({ status, stderr }).toEqual({
      status: 2,
      stderr: `${at('good.ptau')} has power 3, and the circuit needs 14 or more.\n`,
    })
    expect(existsSync(at('keys'))).toBe(false)
  })
})

describe('deck:check', () => {
  let compiled
  beforeAll(() => {
    compiled = compileCircuit()
  }, 600_000)

  function copyFiles(name) {
    cpSync(circuitFile('generated'), at(name), { recursive: true })
    cpSync(contractPath, at(`${name}/Copy.sol`))
    return { folder: at(name), contract: at(`${name}/Copy.sol`) }
  }

  it('names each file that was edited', async () => {
    const committed = copyFiles('edited')
    const paths = ['deck.wasm', 'verification_key.json', 'DeckVerifier.sol', 'Copy.sol'].map((name) =>
      at(`edited/${name}`),
    )
    for (const path of paths) appendFileSync(path, ' ')
    expect((await findStrayFiles(compiled, committed)).map((fault) => fault.split(' is not ')[0])).toEqual(paths)
  })

  it('finds a key that differs from the constraints in one coefficient', async () => {
    const committed = copyFiles('stale')
    const zkey = readFileSync(at('stale/deck.zkey'))
    readSections(zkey, 'zkey').get(4)[4 + 44 * 1000 + 12] ^= 1
    writeFileSync(at('stale/deck.zkey'), zkey)
    expect(await findStrayFiles(compiled, committed)).toEqual([
      `${at('stale/deck.zkey')} is not for the source's constraints.`,
    ])
  })
})
