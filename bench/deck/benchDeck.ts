import { readFileSync } from 'node:fs'
import { createProver } from '../../circuits/createProver.js'
import { createVerifier } from '../../circuits/createVerifier.js'
import { loadDeckKeys } from '../../circuits/deckKeys.js'
import { hashSeed } from '../../circuits/shuffle.js'
import { compileCircuit } from '../../scripts/deck/compileCircuit.js'
import { readConstraints } from '../../scripts/deck/readConstraints.js'
import { median, type Results } from '../results.js'
import { measureDeckGas } from './measureDeckGas.js'

/** The peak resident memory of this process's one snarkjs child, by Linux's own count. */
function peakMegabytes(): number {
  const read = (pid: string | number, name: string): string => readFileSync(`/proc/${pid}/${name}`, 'utf8')
  const children = read(process.pid, `task/${process.pid}/children`).split(' ').filter(Boolean)
  const snark = children.find((pid) => read(pid, 'cmdline').includes('snark'))
  if (!snark) throw new Error('No snarkjs process is running.')
  return Number(/VmHWM:\s*(\d+)/.exec(read(snark, 'status'))?.[1]) / 1024
}

/** Runs `work` once more than `runs`: the first time includes the start of the process. */
async function timeCalls(what: string, runs: number, work: () => Promise<unknown>) {
  const seconds: number[] = []
  for (let run = 0; run <= runs; run++) {
    const startedAt = performance.now()
    await work()
    seconds.push((performance.now() - startedAt) / 1000)
  }
  const [first = Number.NaN, ...later] = seconds
  return { what, 'first, s': first, 'median after, s': median(later), 'peak MB': Math.round(peakMegabytes()) }
}

/** The circuit's size, the time and memory of a proof and of its check, and a deal's gas. */
export async function benchDeck({ runs }: { runs: number }, results: Results): Promise<void> {
  results.figure('deckConstraints', readConstraints(compileCircuit().r1cs).constraints.length)
  const keys = loadDeckKeys()
  const input = { seed: 1n, entropy: 2n, binding: 3n }
  const claim = { ...input, words: keys.words, seedHash: hashSeed(input.seed), link: 0n, proof: [0n] }

  const prover = createProver(keys)
  const proving = await timeCalls('prove', runs, async () => Object.assign(claim, await prover.prove(input)))
  await prover.close()
  const verifier = createVerifier()
  const verifying = await timeCalls('verify', runs * 10, async () => {
    if (!(await verifier.verify(claim))) throw new Error('The proof does not verify.')
  })
  await verifier.close()

  results.table('snarkjs, in its own process', [proving, verifying])
  results.figure('proofSeconds', proving['median after, s'])
  results.figure('firstProofSeconds', proving['first, s'])
  results.figure('proofPeakMegabytes', proving['peak MB'])
  results.figure('verifyMilliseconds', verifying['median after, s'] * 1000)
  await measureDeckGas(keys, results)
}
