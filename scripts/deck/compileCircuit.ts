// SPDX-License-Identifier: GPL-3.0-only
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { circuitFile } from '../../circuits/circuitFile.js'

/** The paths of the constraints, the witness generator and the wires' names. */
export type Compiled = { r1cs: string; wasm: string; sym: string }

export const root = circuitFile('..')

// Without --O2 there are twice the constraints.
const FLAGS = ['--O2', '--r1cs', '--wasm', '--sym', '-l', 'node_modules']

function fingerprint(): string {
  const sources = readdirSync(circuitFile('.')).filter((name) => name.endsWith('.circom'))
  const tools = ['circom2', 'circomlib'].map((name) => join(root, 'node_modules', name, 'package.json'))
  const hash = createHash('sha256').update(FLAGS.join(' '))
  for (const file of [...sources.sort().map(circuitFile), ...tools]) hash.update(readFileSync(file))
  return hash.digest('hex').slice(0, 16)
}

/** Compiles circuits/deck.circom into .cache/, unless the same sources already are. */
export function compileCircuit(): Compiled {
  const cache = join(root, '.cache/deck')
  const folder = join(cache, fingerprint())
  if (!existsSync(folder)) {
    mkdirSync(cache, { recursive: true })
    const draft = mkdtempSync(join(cache, 'draft-'))
    try {
      const command = ['node_modules/circom2/cli.js', 'circuits/deck.circom', ...FLAGS, '-o', draft]
      const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd: root, encoding: 'utf8' })
      if (status !== 0) throw new Error(`circom could not compile circuits/deck.circom:\n${stdout}${stderr}`)
      // Another test may have compiled it meanwhile.
      if (!existsSync(folder)) renameSync(draft, folder)
    } finally {
      rmSync(draft, { recursive: true, force: true })
    }
  }
  return { r1cs: join(folder, 'deck.r1cs'), wasm: join(folder, 'deck_js/deck.wasm'), sym: join(folder, 'deck.sym') }
}
