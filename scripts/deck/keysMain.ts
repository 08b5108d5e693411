// SPDX-License-Identifier: GPL-3.0-only
// `npm run deck:keys`: one turn of the ceremony in docs/deck.md.
import { cpSync, mkdirSync, rmSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { Command, Option } from 'commander'
import { circuitFile } from '../../circuits/circuitFile.js'
import { SetupError } from '../../engine/setupError.js'
import { compileCircuit, root } from './compileCircuit.js'
import { contractPath } from './exportKeys.js'
import { type Circuit, makeKeys, type Turn } from './makeKeys.js'

/** npm runs scripts from the package's folder, and says where it was called. */
const path = (text: string): string => resolve(process.env.INIT_CWD ?? '.', text.trim())

const { development, ...turn } = new Command('npm run deck:keys --')
  .description('Makes keys for the deck, adds a contribution to them, or verifies them.')
  .requiredOption('--ptau <file>', 'a prepared powers-of-tau file for BN254, of power 14 or more', path)
  .option('--from <folder>', "the last turn's keys, which are verified first", path)
  .option('--name <name>', 'add a secret contribution under this name', (text) => text.trim())
  .option('--beacon <hex>', 'then add a public one', (text) => text.trim().toLowerCase().replace(/^0x/, ''))
  .option('--out <folder>', 'a new folder for the keys, which DECK_KEYS can name', path)
  .addOption(new Option('--development', "replace this repository's development keys").conflicts('out'))
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts<Turn & { development?: true }>()

const circuit: Circuit = { power: 14, compile: compileCircuit }

async function replaceDevelopmentKeys(): Promise<void> {
  const out = join(root, '.cache/deck/development')
  rmSync(out, { recursive: true, force: true })
  await makeKeys({ ...turn, out }, circuit, console.log)
  cpSync(out, circuitFile('generated'), { recursive: true })
  cpSync(compileCircuit().wasm, circuitFile('generated/deck.wasm'))
  mkdirSync(dirname(contractPath), { recursive: true })
  cpSync(join(out, 'DeckVerifier.sol'), contractPath)
  console.log('Replaced the development keys. Run `npm run generate`, and commit the result.')
}

try {
  await (development ? replaceDevelopmentKeys() : makeKeys(turn, circuit, console.log))
  if (turn.out) console.log(`Wrote ${turn.out}. Pass it on for another turn, or set DECK_KEYS to it.`)
  // snarkjs's threads would keep the process alive.
  process.exit(0)
} catch (error) {
  console.error(error instanceof SetupError ? error.message : error)
  process.exit(error instanceof SetupError ? 2 : 1)
}
