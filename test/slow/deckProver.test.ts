import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { inspect } from 'node:util'
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { createProver } from '../../circuits/createProver.js'
import { createVerifier } from '../../circuits/createVerifier.js'
import { loadDeckKeys } from '../../circuits/deckKeys.js'
import { baseModulus as q, scalarModulus } from '../../circuits/fields.js'
import { readSections } from '../../circuits/readSections.js'
import { hashSeed, shuffleDeck } from '../../circuits/shuffle.js'
import { mockArtifact, startTestChain } from '../support/chain.js'
import { deckInputs } from '../support/deckInputs.js'

const keys = loadDeckKeys()
const input = deckInputs('prover')

const procFile = (pid, name) => {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}
const children = (pid = process.pid) =>
  procFile(pid, `task/${pid}/children`)
    .split(' ')
    .filter((child) => /snark/.test(procFile(child, 'cmdline')))
    .map(Number)
const isRunning = (pid) => /^State:\s+[^Z]/m.test(procFile(pid, 'status'))

/** `expect.poll` does not work in a hook. */
const until = (condition) => vi.waitUntil(condition, { interval: 20, timeout: 90_000 })

async function onlyChild(pid) {
  await until(() => children(pid).length === 1)
  return children(pid)[0]
}

function closing(service) {
  onTestFinished(() => service.close())
  return service
}

let claim
let seen

// A proof is slow, so one serves many promises. It follows an aborted one, and its first process is killed.
beforeAll(async () => {
  process.env.DEALER_PRIVATE_KEY = 'a secret of the parent'
  const prover = createProver(keys)
  seen = { atFirst: children() }
  const controller = new AbortController()
  const aborted = prover.prove(deckInputs('aborted'), controller.signal).catch((error) => error)
  const first = await onlyChild()
  const proving = prover.prove(input)
  controller.abort(new Error('No longer wanted.'))
  seen.abortion = await aborted
  await until(() => !isRunning(first))

  const second = await onlyChild()
  process.kill(second, 'SIGKILL')
  await until(() => !existsSync(`/proc/${second}`))
  const third = await onlyChild()
  const cpu = process.cpuUsage()
  seen.outside = procFile(third, 'cmdline') + procFile(third, 'environ')
  seen.output = [1, 2].map((fd) => execFileSync('readlink', [`/proc/${third}/fd/${fd}`], { encoding: 'utf8' }).trim())
  claim = { ...input, ...(await proving), seedHash: hashSeed(input.seed), words: keys.words }
  seen.ownSeconds = process.cpuUsage(cpu).user / 1e6
  seen.childSeconds = Number(procFile(third, 'stat').split(') ')[1].split(' ')[11]) / 100
  await prover.close()
  seen.isLeft = existsSync(`/proc/${third}`)
})

describe('the prover', () => {
  it('starts no process until it is asked, and leaves none once it is closed', () => {
    expect(seen).toMatchObject({ atFirst: [], isLeft: false })
  })

  it('gives an aborted proof up, survives the death of its process, and proves the mirror’s deck', () => {
    expect(seen.abortion.message).toBe('No longer wanted.')
    expect(claim.link).toBe(shuffleDeck(input).links[0])
  })

  it('does its work outside this process, whose event loop stays free', () => {
    expect(seen.ownSeconds).toBeLessThan(seen.childSeconds / 5)
  })

  it('gives its process no secret in its arguments or environment, and nowhere to print', () => {
    expect(seen.outside).toMatch(/snark/)
    expect(seen.outside).not.toMatch(/secret|\d{20}/)
    expect(seen.output).toEqual(['/dev/null', '/dev/null'])
  })

  it('rejects a waiting proof at its abort, and all the others at the close', async () => {
    const prover = createProver(keys)
    const controller = new AbortController()
    const [running, waiting, last] = [undefined, controller.signal, undefined].map((signal) =>
      prover.prove(input, signal).catch((error) => error),
    )
    const child = await onlyChild()
    controller.abort()
    expect((await waiting).name).toBe('AbortError')
    expect(isRunning(child)).toBe(true)
    await prover.close()
    for (const error of await Promise.all([running, last])) expect(error.message).toMatch(/is closed/)
    await expect(prover.prove(input)).rejects.toThrow(/is closed/)
    expect(children()).toEqual([])
  })

  it('gives up on a process that twice gives no answer', async () => {
    await expect(closing(createProver(keys, { timeoutMs: 1 })).prove(input)).rejects.toThrow(/no answer in 1 ms/)
    expect(children()).toEqual([])
  })

  it('returns no proof from a damaged or missing key, and quotes no secret', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'deck-prover-'))
    onTestFinished(() => rmSync(folder, { recursive: true }))
    const prover = closing(createProver({ ...keys, folder }))
    const missing = await prover.prove(input).catch((error) => error)
    expect(missing.message).toBe(`The prover of ${folder} failed: ENOENT.`)

    const zkey = readFileSync(join(keys.folder, 'deck.zkey'))
    readSections(zkey, 'zkey').get(9).fill(0)
    writeFileSync(join(folder, 'deck.zkey'), zkey)
    const damaged = await prover.prove(input).catch((error) => error)
    expect(damaged.message).toBe(
      `A proof by ${folder}/deck.zkey does not verify. The key is damaged, or was made for another circuit.`,
    )
    expect(inspect([missing, damaged], { depth: null })).not.toMatch(/\d{20}|\d+, \d+/)
  })

  it('leaves no process when its parent is killed in the middle of a proof', async () => {
    const script = `
      const load = require('jiti').createJiti(process.cwd() + '/')
      const keys = load('./circuits/deckKeys.ts').loadDeckKeys()
      load('./circuits/createProver.ts').createProver(keys).prove({ seed: 1n, entropy: 2n, binding: 3n })`
    const parent = spawn(process.execPath, ['-e', script], { stdio: ['ignore', 'ignore', 'inherit'] })
    onTestFinished(() => void parent.kill('SIGKILL'))
    const child = await onlyChild(parent.pid)
    await expect.poll(() => procFile(child, 'cmdline')).toMatch(/potkeeper-snark/)
    parent.kill('SIGKILL')
    await once(parent, 'exit')
    await expect.poll(() => isRunning(child)).toBe(false)
  })
})

describe('the verifier', () => {
  it('accepts the proof, and gives false for any changed or malformed part', async () => {
    const verifier = closing(createVerifier())
    const { proof, words } = claim
    const changes = [
      ...['link', 'seedHash', 'entropy', 'binding'].flatMap((name) =>
        [claim[name] + 1n, claim[name] + scalarModulus, -1n, undefined].map((value) => ({ [name]: value })),
      ),
      ...Object.entries({ proof, words }).flatMap(([name, list]) =>
        [
          ...list.flatMap((word, index) => [list.with(index, word + 1n), list.with(index, word + q)]),
          list.slice(1),
          [...list, 0n],
          list.map(() => 0n),
          list.map(String),
          Array(list.length),
          undefined,
        ].map((value) => ({ [name]: value })),
      ),
      // These are all points of the curve.
      { proof: proof.with(1, q - proof[1]) },
      { words: words.toSpliced(10, 4, ...words.slice(6, 10)) },
    ]
    const verdicts = await Promise.all([{}, ...changes, {}].map((change) => verifier.verify({ ...claim, ...change })))
    expect(verdicts).toEqual([true, ...changes.map(() => false), true])
  })

  it('agrees with the contract, which reads some values of a.y from beyond the field', async () => {
    const verifier = closing(createVerifier())
    const chain = await startTestChain()
    onTestFinished(() => chain.stop())
    const contract = { address: await chain.deployMock('DeckVerifier'), abi: mockArtifact('DeckVerifier').abi }
    const read = (functionName, ...args) => chain.client.readContract({ ...contract, functionName, args })
    expect(await read('verificationKey')).toEqual(keys.words)

    const { proof, link, seedHash, entropy, binding } = claim
    const cases = [
      [proof, true],
      [proof.with(1, proof[1] + q + (2n ** 256n % q)), true],
      [proof.with(1, q - proof[1]), false],
      ...proof.map((word, index) => [proof.with(index, word + q), false]),
    ]
    for (const [sent, isGood] of cases) {
      const [a, b0, b1, c] = [0, 2, 4, 6].map((at) => sent.slice(at, at + 2))
      const onChain = await read('verifyProof', a, [b0, b1], c, [link, seedHash, entropy, binding])
      expect([onChain, await verifier.verify({ ...claim, proof: sent })]).toEqual([isGood, isGood])
    }
  })

  it('starts when it is asked, ends when it is idle, and starts again', async () => {
    const verifier = closing(createVerifier({ idleMs: 200 }))
    expect(children()).toEqual([])
    const verdict = verifier.verify(claim)
    const child = await onlyChild()
    expect(await verdict).toBe(true)
    await expect.poll(() => existsSync(`/proc/${child}`)).toBe(false)
    expect(await verifier.verify(claim)).toBe(true)
  })

  it('rejects when it cannot find out, as false would accuse the dealer', async () => {
    await expect(closing(createVerifier({ timeoutMs: 1 })).verify(claim)).rejects.toThrow(/no answer/)
  })
})
