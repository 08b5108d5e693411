import { foldTranscript, runTranscript, tableCodec } from '../../engine/index.js'
import { askEngine, isForwarded } from '../play/askEngine.js'
import { createRandom } from '../play/createRandom.js'
import { playCall } from '../play/playCall.js'
import { contextAt, type Position, rootAt } from '../play/position.js'
import { forgedSettlements, malformedCommits, settlementCalls } from '../play/transcriptCalls.js'
import { atEachPosition, type Finding } from '../shrink/finding.js'

// The keeper reads a transcript game by the protocol's own codecs, with no engine, and so do these checks.

function* trueSettlements(position: Position): Generator<Finding> {
  const { table, lobby, transcripts = [] } = position
  const { transcript: rules } = table.engine
  if (!rules) return
  const { seats, folds } = tableCodec.decode(lobby.gameState)
  const { config } = contextAt(position)
  for (const call of settlementCalls(position)) {
    const { seat } = call
    const [root, words, status] = [rootAt(position, seat), transcripts[seat]?.words ?? [], seats[seat]?.status]
    if (foldTranscript(root, words) !== folds[seat])
      yield { position, problem: `The steps of seat ${seat} do not refold to its fold in the state.` }
    const { run } = runTranscript(rules, { config, root, words })
    const isOpen = status === 'FINISHED' || (status !== 'SETTLED' && status !== 'VOID' && rules.endOf(run) !== null)
    const settled = playCall(position, call)
    if (isOpen !== (settled !== undefined)) {
      const how = `Seat ${seat} is ${status} and its run ${rules.endOf(run) === null ? 'goes on' : 'has ended'}`
      yield { position, call, problem: `${how}, and applyMove ${settled ? 'takes' : 'refuses'} its settlement.` }
    }
    if (settled && tableCodec.decode(settled.lobby.gameState).results[seat] !== rules.pack(run).toLowerCase())
      yield { position, call, problem: `Settling seat ${seat} does not store the result of its run.` }
  }
}

export const settlesByTranscript = atEachPosition(function* (position) {
  if (!isForwarded(position, { hook: 'onPlayerAction' })) return
  yield* trueSettlements(position)
  const call = forgedSettlements(position, createRandom(position.lobby.gameState)).find(
    (forged) => askEngine(position, forged).ok,
  )
  if (call)
    yield { position, call, problem: `applyMove settles seat ${call.seat} by a transcript that is not its own.` }
})

export const commitsAnyPacket = atEachPosition(function* (position) {
  if (!isForwarded(position, { hook: 'onPlayerAction' })) return
  const { seats } = tableCodec.decode(position.lobby.gameState)
  for (const call of malformedCommits(position, createRandom(position.lobby.gameState))) {
    const [status, isTaken] = [seats[call.seat]?.status, askEngine(position, call).ok]
    if (isTaken === (status === 'RUNNING')) continue
    const problem = `Seat ${call.seat} is ${status}, and applyMove ${isTaken ? 'takes' : 'refuses'} its packet.`
    yield { position, call, problem }
  }
})
