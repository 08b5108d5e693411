import { type Hex, keccak256, stringToHex } from 'viem'
import type { Adventurer, DelveConfig } from '../../engine/index.js'
import { engine } from './builtEngine.js'

const { actionEntropy, defaultMarket, delve, foldWord, runPacket, suggestDelvePackets } = engine

/** All that a follower keeps of a seat from one round to the next. */
export type Cursor = { run: Adventurer; fold: Hex }
export type Round = { before: Cursor; packet: Hex; randomness: Hex; index: number }
export type Played = { root: Hex; words: Hex[]; rounds: Round[]; last: Cursor }

export const config: DelveConfig = { requiredStake: 1n, clockSeconds: 30, seats: 2, rounds: 32, market: defaultMarket }

/** Takes in one new packet, and leaves the cursor before it as it was. */
export function advance({ before, packet, randomness, index }: Round): Cursor {
  const run = { ...before.run, equipment: [...before.run.equipment], bag: [...before.run.bag] }
  const fold = foldWord(foldWord(before.fold, packet), randomness)
  runPacket(delve.transcript, run, { config, entropy: actionEntropy(fold), packet, index })
  return { run, fold }
}

/** The bot's run, to its death or the last round. */
export function playTranscript(seed: number): Played {
  const word = (name: string | number): Hex => keccak256(stringToHex(`${seed}/${name}`))
  const [root, opening] = [word('root'), word('opening')]
  const fold = foldWord(root, opening)
  let last: Cursor = { run: delve.transcript.begin(config, actionEntropy(fold)), fold }
  const rounds: Round[] = []
  for (let index = 0; index < config.rounds && last.run.end === null; index++) {
    const [packet] = suggestDelvePackets(last.run, config) as [Hex]
    const round = { before: last, packet, randomness: word(index), index }
    rounds.push(round)
    last = advance(round)
  }
  return { root, words: [opening, ...rounds.flatMap(({ packet, randomness }) => [packet, randomness])], rounds, last }
}
