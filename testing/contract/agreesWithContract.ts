import type { Hex } from 'viem'
import { accept, type GameEngine, reject, type Verdict } from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import { compareStates } from '../../engine/replay/compareStates.js'
import { difference } from '../../engine/replay/difference.js'
import { type Answer, askEngine, isForwarded } from '../play/askEngine.js'
import { endingOf } from '../play/playMatch.js'
import type { Call, Position } from '../play/position.js'
import type { Property } from '../shrink/finding.js'
import { show } from '../shrink/formatFinding.js'
import { comparePreviews } from './comparePreviews.js'
import { decodeHookResult, encodeHookCall } from './hookCodec.js'
import { ledgerStorage } from './ledgerStorage.js'
import type { GameChain } from './startGameChain.js'

/** What the engine and the contract have agreed on. `refusals` are among `calls`, and `endings` count matches. */
export type Tally = { matches: number; calls: number; refusals: number; endings: Record<string, number> }

function contractAnswer({ hook }: Call, result: Verdict<Hex>): Verdict<Answer> {
  // A contract without the liveness view waits for nothing.
  if (!result.ok) return hook === 'liveness' ? accept({ waits: [] }) : result
  try {
    return decodeHookResult(hook, result.value)
  } catch (error) {
    return reject(`Its result is malformed: ${describeError(error)}`)
  }
}

/** Addresses and bytes are equal in any letter case. */
const inLowerCase = (answer: object): object =>
  JSON.parse(
    JSON.stringify(answer, (_, value) => {
      if (typeof value === 'bigint') return String(value)
      return typeof value === 'string' && value.startsWith('0x') ? value.toLowerCase() : value
    }),
  )

function disagreement(engine: GameEngine, own: Verdict<Answer>, theirs: Verdict<Answer>): string | undefined {
  if (!own.ok)
    return theirs.ok ? `The contract accepts the last call, and the engine refuses it: ${own.reason}` : undefined
  if (!theirs.ok) return `The engine accepts the last call, and the contract refuses it: ${theirs.reason}`
  const [{ gameState: ownState = '0x', ...ownRest }, { gameState = '0x', ...rest }] = [own.value, theirs.value]
  const fields = [
    ...compareStates(engine, { gameState: ownState }, { gameState }),
    difference('STATE', inLowerCase(ownRest), inLowerCase(rest)),
  ].flatMap(({ diff }) => diff)
  if (fields.length === 0) return undefined
  const lines = fields.map(({ path, engine, chain }) => `  ${path}: engine ${show(engine)}, contract ${show(chain)}`)
  return ['The engine and the contract answer the last call differently.', ...lines].join('\n')
}

/** Puts each call that the hub would pass on to both. Whole matches on which they agree are added to `tally`. */
export function agreesWithContract(chain: GameChain, tally: Tally): Property {
  // Steps share their ledger, and its slots take a hash each.
  const storages = new WeakMap<Position['records'], Record<Hex, Hex>>()
  function storageOf(position: Position): Record<Hex, Hex> {
    const storage = storages.get(position.records) ?? ledgerStorage(position)
    storages.set(position.records, storage)
    return storage
  }
  let hasDisagreed = false

  return async (spots) => {
    const questions = spots.flatMap(({ position, calls }) =>
      calls.filter((call) => isForwarded(position, call)).map((call) => ({ position, call })),
    )
    const results = await chain.view(
      questions.map(({ position, call }) => {
        const hubStorage = call.hook === 'liveness' ? undefined : storageOf(position)
        return { data: encodeHookCall(position, call), time: call.time, hubStorage }
      }),
    )
    let refusals = 0
    for (const [at, { position, call }] of questions.entries()) {
      const own = askEngine(position, call)
      const result = results[at]
      if (!result) throw new Error('anvil left a call unanswered.')
      const problem = disagreement(position.table.engine, own, contractAnswer(call, result))
      if (problem) {
        hasDisagreed = true
        return { position, call, problem }
      }
      if (!own.ok) refusals += 1
    }

    const last = spots.at(-1)
    const previewed = last && (await comparePreviews(chain, last.position))
    hasDisagreed ||= previewed !== undefined
    // What follows a disagreement is its shrinking.
    if (hasDisagreed || !last) return previewed
    const ending = endingOf(last.position)
    tally.endings[ending] = (tally.endings[ending] ?? 0) + 1
    tally.matches += 1
    tally.calls += questions.length
    tally.refusals += refusals
    return undefined
  }
}
