// SPDX-License-Identifier: GPL-3.0-only
import { randomBytes } from 'node:crypto'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { zKey } from 'snarkjs'
import { loadDeckKeys } from '../../circuits/deckKeys.js'
import { SetupError } from '../../engine/setupError.js'
import { checkPowersOfTau } from './checkPowersOfTau.js'
import { exportKeys } from './exportKeys.js'

/** One turn of a ceremony. With only `ptau` and `from`, it verifies and writes nothing. */
export type Turn = { ptau: string; from?: string; out?: string; name?: string; beacon?: string }

/** Its constraints and public signals fit 2^`power` rows. */
export type Circuit = { power: number; compile(): { r1cs: string } }

type Say = (line: string) => void

/** The beacon is hashed 2^10 times, which is the least that snarkjs takes. */
const BEACON_POWER = 10

function checkTurn({ from, out, name, beacon }: Turn): void {
  // snarkjs would silently cut a longer name.
  if (name !== undefined && (name.length > 64 || !/^\P{Cc}+$/u.test(name))) {
    throw new SetupError('--name must be one line of 1 to 64 characters.')
  }
  if (beacon !== undefined && !/^([0-9a-f]{2}){32,255}$/.test(beacon)) {
    throw new SetupError('--beacon must be 32 to 255 bytes in hex, such as the hash of a block.')
  }
  if (!from && !name)
    throw new SetupError('The first turn needs --name: without a secret contribution, anyone could forge.')
  if (!out && (name || beacon)) throw new SetupError('Give --out, the folder for the new keys.')
  if (out && !name && !beacon)
    throw new SetupError('Give --name or --beacon to add to the keys, or leave out --out to verify them.')
  if (out && existsSync(out) && (!statSync(out).isDirectory() || readdirSync(out).length > 0)) {
    throw new SetupError(`${out} is not an empty folder. Keys are never overwritten: choose another --out.`)
  }
}

/** Verifies every point of a key against the circuit and the powers of tau, and lists its contributions. */
async function verifyCeremony(r1cs: string, ptau: string, folder: string, say: Say): Promise<void> {
  const said: string[] = []
  const note: Say = (line) => said.push(line)
  const logger = { debug() {}, info: note, warn: note, error: note }
  if (!(await zKey.verifyFromR1cs(r1cs, ptau, join(folder, 'deck.zkey'), logger))) {
    throw new SetupError(`The keys in ${folder} are not of this circuit and ${ptau}: ${said.at(-1)?.trim()}.`)
  }
  const contributions = said.filter((line) => line.startsWith('contribution #')).reverse()
  if (contributions.length === said.filter((line) => line.startsWith('Beacon generator')).length) {
    throw new SetupError(`The keys in ${folder} have no secret contribution, so anyone could forge proofs.`)
  }
  for (const line of contributions) {
    const [title = '', hash = ''] = line.split(/:(?=[\s0-9a-f]+$)/)
    say(`Verified ${title.replace(/\p{C}/gu, ' ')}: ${hash.replace(/\s/g, '')}`)
  }
}

/** Takes a turn. `out` appears whole or not at all. The circuit is compiled only once the turn has been checked. */
export async function makeKeys(turn: Turn, circuit: Circuit, say: Say): Promise<void> {
  const { ptau, from, out, name, beacon } = turn
  checkTurn(turn)
  const { power, contributions } = checkPowersOfTau(ptau, circuit.power)
  if (from) loadDeckKeys(from)
  say(`${ptau} has power ${power}. Contributions: ${contributions}.`)
  const { r1cs } = circuit.compile()
  if (from) await verifyCeremony(r1cs, ptau, from, say)
  if (!out) return

  mkdirSync(dirname(out), { recursive: true })
  const draft = mkdtempSync(`${out}.draft-`)
  try {
    let zkey = join(from ?? draft, 'deck.zkey')
    const add = async (title: string, step: (next: string) => Promise<Uint8Array>): Promise<void> => {
      const next = join(draft, 'next.zkey')
      say(`Added ${title}: ${Buffer.from(await step(next)).toString('hex')}`)
      zkey = join(draft, 'deck.zkey')
      renameSync(next, zkey)
    }
    if (!from && (await zKey.newZKey(r1cs, ptau, zkey)) === -1) {
      throw new SetupError(`The circuit has outgrown ${ptau}.`)
    }
    // The secret is never shown or stored.
    if (name) await add(name, (next) => zKey.contribute(zkey, next, name, randomBytes(64).toString('hex')))
    if (beacon) await add('the beacon', (next) => zKey.beacon(zkey, next, 'beacon', beacon, BEACON_POWER))
    for (const [file, text] of Object.entries(await exportKeys(zkey))) writeFileSync(join(draft, file), text)
    // A draft is its maker's alone, but a dealer may run as another user. Nothing in it is secret.
    chmodSync(draft, 0o755)
    renameSync(draft, out)
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}
