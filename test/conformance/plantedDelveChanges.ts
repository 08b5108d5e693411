import { decodeLivenessAction } from '../../engine/index.js'

// As plantedChanges.ts, by the tables in docs/transcripts.md and docs/delve.md.

const FINISHED = 2n
const wordAt = (hex, index) => BigInt(`0x0${hex.slice(2 + 64 * index, 66 + 64 * index)}`)
const bits = (word, from, count) => BigInt.asUintN(count, word >> BigInt(from))
const stateBefore = (earlier) => earlier.findLast(({ gameState }) => gameState).gameState
const sends = ({ actionData = '0x' }, action) => decodeLivenessAction(actionData)?.action === action

/** What an event stores, and the seat's status before it, if it settles one. */
function settlement({ actionData = '0x', gameState }, earlier) {
  if (actionData.length < 258 || wordAt(actionData, 0) !== 1n) return undefined
  const head = 1 + 3 * Number(wordAt(actionData, 1))
  return { status: bits(wordAt(stateBefore(earlier), head), 8, 8), result: wordAt(gameState, head + 2) }
}

export const plantedDelveChanges = [
  {
    change: 'every seat has the same root',
    edit: ['transcript/applyTableMove.ts', 'lobbyId: lobby.id, seat }', 'lobbyId: lobby.id, seat: 0 }'],
    matters: ({ name, positionId }) => name === 'Contributed' && BigInt(positionId) > 0n,
  },
  {
    change: 'randomness is folded in the wrong order',
    edit: ['transcript/tableSteps.ts', 'foldWord(fold, randomness)', 'foldWord(randomness, fold)'],
    matters: ({ name }) => name === 'RandomnessFulfilled',
  },
  {
    change: 'a skipped seat loses its score',
    edit: ['transcript/createTranscriptEngine.ts', "status: 'FINISHED' } : one", "status: 'VOID' } : one"],
    matters: (event) => sends(event, 'SKIP'),
  },
  {
    change: 'no seat may settle early',
    edit: ['transcript/applyTableMove.ts', ' && rules.endOf(run) === null', ''],
    matters: (event, earlier) => (settlement(event, earlier)?.status ?? FINISHED) !== FINISHED,
  },
  {
    change: 'a settlement has a second longer',
    edit: ['transcript/tableSteps.ts', 'settleTimeout = 86_400n', 'settleTimeout = 86_401n'],
    matters: (event, earlier) =>
      sends(event, 'ADVANCE') && event.timestamp === bits(wordAt(stateBefore(earlier), 0), 8, 64) + 86_401n,
  },
  {
    change: 'a malformed packet is passed over',
    edit: ['transcript/runTranscript.ts', 'rules.endMalformed(run, scope.emit)', ''],
    matters: (event, earlier) => bits(settlement(event, earlier)?.result ?? 0n, 190, 8) === 4n,
  },
  {
    change: 'an adventurer begins with one more gold',
    edit: ['games/delve/delveRules.ts', 'gold: 25', 'gold: 26'],
    matters: (event, earlier) => settlement(event, earlier) !== undefined,
  },
  {
    change: "a beast's victim is called trapped",
    edit: ['games/delve/fight.ts', "endRun(scene, 'SLAIN')", "endRun(scene, 'TRAPPED')"],
    matters: (event, earlier) => bits(settlement(event, earlier)?.result ?? 0n, 190, 8) === 1n,
  },
]
