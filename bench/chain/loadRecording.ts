import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { keccak256 } from 'viem'
import { bonesBytecode, pvpHubBytecode } from '../../devnet/generated/bytecode.js'
import { type Recording, recordMatches } from './recordMatches.js'

/** A longer log repeats the recording under new lobby ids. */
export const MAX_RECORDED_EVENTS = 100_000

/** The path of a recording of these contracts, which is made on first use and kept in `.cache/`. */
export async function ensureRecording(events: number): Promise<string> {
  const wanted = Math.min(events, MAX_RECORDED_EVENTS)
  const contracts = keccak256(`${pvpHubBytecode}${bonesBytecode.slice(2)}`).slice(2, 10)
  const pathFor = (size: number): string => `.cache/bench/matches-${contracts}-${size}.json`
  const found = [MAX_RECORDED_EVENTS, wanted].map(pathFor).find(existsSync)
  if (found) return found

  let shown = 0
  const recording = await recordMatches(wanted, (logged) => {
    if (logged - shown < 10_000) return
    shown = logged
    console.error(`Recording matches on anvil: ${logged} of ${wanted} events`)
  })
  mkdirSync('.cache/bench', { recursive: true })
  writeFileSync(`${pathFor(wanted)}.new`, JSON.stringify(recording))
  renameSync(`${pathFor(wanted)}.new`, pathFor(wanted))
  return pathFor(wanted)
}

export const readRecording = (path: string): Recording => JSON.parse(readFileSync(path, 'utf8'))
