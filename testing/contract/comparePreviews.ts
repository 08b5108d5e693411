import { decodeFunctionResult, encodeFunctionData, type Hex, numberToHex } from 'viem'
import {
  transcriptPreviewAbi as abi,
  foldTranscript,
  type Place,
  traceTranscript,
  type Verdict,
} from '../../engine/index.js'
import { contextAt, type Position, rootAt } from '../play/position.js'
import type { Finding } from '../shrink/finding.js'
import type { GameChain } from './startGameChain.js'

type Trace = { fold: Hex; trail: readonly (Place & { result: Hex })[] }

function describePlace({ packet, instruction }: Place): string {
  if (packet === null) return 'as the run begins'
  return instruction === null
    ? `at the malformed packet ${packet}`
    : `after instruction ${instruction} of packet ${packet}`
}

function disagreement(own: Trace, result: Verdict<Hex> | undefined): string | undefined {
  if (!result?.ok || result.value === '0x')
    return `fails: ${result?.ok === false ? result.reason : 'it returns nothing'}`
  const [fold, trail] = decodeFunctionResult({ abi, data: result.value })
  if (fold !== own.fold) return `folds differently.\n  engine ${own.fold}, contract ${fold}`
  const theirs = trail.map((word) => numberToHex(word, { size: 32 }))
  for (const [at, entry] of own.trail.slice(0, theirs.length).entries()) {
    if (entry.result.toLowerCase() !== theirs[at])
      return `differs ${describePlace(entry)}.\n  engine ${entry.result}, contract ${theirs[at]}`
  }
  if (theirs.length !== own.trail.length) return `has ${theirs.length} entries, and the engine's ${own.trail.length}.`
  return undefined
}

/** Holds each seat's run to the contract's `preview`, instruction by instruction, whether or not it is ever settled. */
export async function comparePreviews(chain: GameChain, position: Position): Promise<Finding | undefined> {
  const { table, lobby, time, transcripts = [] } = position
  const rules = table.engine.transcript
  for (const [seat, { words }] of transcripts.entries()) {
    if (!rules || words.length === 0) continue
    const root = rootAt(position, seat)
    const [result] = await chain.view([{ data: encodeFunctionData({ abi, args: [lobby.config, root, words] }), time }])
    const trail = traceTranscript(rules, { config: contextAt(position).config, root, words })
    const problem = disagreement({ fold: foldTranscript(root, words), trail }, result)
    if (problem) return { position, problem: `The contract's preview of seat ${seat} ${problem}` }
  }
  return undefined
}
