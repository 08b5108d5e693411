// SPDX-License-Identifier: GPL-3.0-only
// The entry of the process that createSnarkProcess forks. It is JavaScript, so that it runs with or without a build.
import os from 'node:os'
import { curves, groth16 } from 'snarkjs'

const MAX_THREADS = 4

process.title = 'potkeeper-snark'
// Nothing here is worth saving, and an orderly exit would wait for the threads.
const die = () => process.kill(process.pid, 'SIGKILL')
process.once('disconnect', die)
// The parent may have died while the modules loaded.
if (!process.connected) die()

// snarkjs starts a thread, with memory of its own, for each core that it sees, and has no setting for that.
const cores = os.cpus().slice(0, MAX_THREADS)
os.cpus = () => cores

/** @param {readonly bigint[]} words @param {number} at */
const g1At = (words, at) => [words[at], words[at + 1], 1n]

/** The precompile takes the imaginary part first, and snarkjs takes it last. @type {(words: readonly bigint[], at: number) => bigint[][]} */
const g2At = (words, at) => [
  [words[at + 1], words[at]],
  [words[at + 3], words[at + 2]],
  [1n, 0n],
]

/** @param {import('./createSnarkProcess.js').VerifyOrder} order @returns {Promise<boolean>} */
async function verify({ words, proof, signals }) {
  const [alpha, ...IC] = [0, 14, 16, 18, 20, 22].map((at) => g1At(words, at))
  const [beta, gamma, delta] = [2, 6, 10].map((at) => g2At(words, at))
  const [a, b, c] = [g1At(proof, 0), g2At(proof, 2), g1At(proof, 6)]

  // snarkjs checks neither a key's points nor, as the precompile does, that a point of G2 is in the subgroup.
  const { G1, G2, r } = await curves.getCurveFromName('bn128')
  const isPoint = (group, point) => !group.isZero(point) && group.isValid(point)
  const isInG1 = (point) => isPoint(G1, G1.fromObject(point))
  const isInG2 = (point) => isPoint(G2, G2.fromObject(point)) && G2.isZero(G2.timesScalar(G2.fromObject(point), r))
  if (![alpha, ...IC, a, c].every(isInG1) || ![beta, gamma, delta, b].every(isInG2)) return false

  const key = { curve: 'bn128', vk_alpha_1: alpha, vk_beta_2: beta, vk_gamma_2: gamma, vk_delta_2: delta, IC }
  return groth16.verify(key, signals, { pi_a: a, pi_b: b, pi_c: c })
}

/** @param {import('./createSnarkProcess.js').ProveOrder} order */
async function prove({ inputs, wasm, zkey, words }) {
  const made = await groth16.fullProve(inputs, wasm, zkey)
  const { pi_a: a, pi_b: b, pi_c: c } = made.proof
  const proof = [a[0], a[1], b[0][1], b[0][0], b[1][1], b[1][0], c[0], c[1]].map(BigInt)
  const signals = made.publicSignals.map(BigInt)
  // A damaged key gives a bad proof without complaint.
  return (await verify({ words, proof, signals })) ? { link: signals[0], proof } : undefined
}

process.on('message', async (order) => {
  try {
    process.send({ result: await (order.kind === 'prove' ? prove(order) : verify(order)) })
  } catch (error) {
    // A library's message may quote its input. A system error's code cannot.
    process.send({ failure: /^E[A-Z]+$/.test(error?.code) ? error.code : 'snarkjs refused its input' })
  }
})
