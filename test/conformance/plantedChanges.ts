import { hexToBytes } from 'viem'
import { plantedDelveChanges as delve } from './plantedDelveChanges.js'

// One-line changes to the engines' rules. Each `matters` says whether its change alters the outcome of a recorded
// event, given the `earlier` ones. It reads the contracts' bytes by the tables in docs/games.md, and asks no engine.

const tags = { SKIP: '0x021033a8', FORFEIT: '0xe04af859', ADVANCE: '0x46c0809d' }
const sends = (event, action) => event.actionData?.startsWith(tags[action]) ?? false
const stateBefore = (earlier) => earlier.findLast(({ gameState }) => gameState)?.gameState ?? '0x'
const numberAt = (hex, offset, size = 1) => BigInt(`0x0${hex.slice(2 + 2 * offset, 2 + 2 * (offset + size))}`)
const configWord = ([opened], index) => numberAt(opened.config, 32 * index, 32)
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0)
const isDraw = (event) => event.name === 'RandomnessFulfilled'

function bonesState(hex) {
  const bytes = [...hexToBytes(hex)]
  const board = (offset) => [0, 3, 6].map((at) => bytes.slice(offset + at, offset + at + 3).filter(Boolean))
  return { since: numberAt(hex, 40, 8), turn: bytes[48], die: bytes[49], boards: [board(51), board(60)] }
}

/** The state on either side of an event, if it places a die. */
function placement(event, earlier) {
  if (event.name !== 'ActionCommitted') return undefined
  const [before, after] = [bonesState(stateBefore(earlier)), bonesState(event.gameState)]
  return before.die !== 0 && after.die === 0 ? { before, after } : undefined
}

function diceKnockedOut(event, earlier) {
  const { before, after } = placement(event, earlier) ?? {}
  return before ? before.boards.flat(2).length + 1 - after.boards.flat(2).length : 0
}

const bones = [
  {
    change: 'no die is knocked out',
    edit: ['games/bones/bonesBoard.ts', 'filter((die) => die !== face)', 'filter(() => true)'],
    matters: (event, earlier) => diceKnockedOut(event, earlier) > 0,
  },
  {
    change: 'only one die is knocked out',
    edit: ['games/bones/bonesBoard.ts', '(die) => die !== face', '(_, row) => row !== board[index].indexOf(face)'],
    matters: (event, earlier) => diceKnockedOut(event, earlier) > 1,
  },
  {
    change: 'equal dice do not multiply',
    edit: ['games/bones/bonesBoard.ts', 'die * column.filter((other) => other === die).length', 'die'],
    matters(event, earlier) {
      if (event.phase !== 'RESOLVED' || !placement(event, earlier)) return false
      const [first, second] = bonesState(event.gameState).boards.map((board) => sum(board.flat()))
      const players = earlier.flatMap(({ participant }) => participant ?? [])
      return event.recipients.join() !== (first === second ? players.join() : players[first > second ? 0 : 1])
    },
  },
  {
    change: 'seat 0 always wins the toss',
    edit: ['games/bones/bones.ts', '=== 0n ? 0 : 1', '=== 0n ? 0 : 0'],
    matters: (event) => isDraw(event) && event.step === 2 && BigInt(event.randomness) % 2n === 1n,
  },
  {
    change: 'a die is the first byte, even a biased one',
    edit: ['dice.ts', 'byte < 252', 'byte < 256'],
    matters: (event) =>
      isDraw(event) &&
      event.step > 2 &&
      Number(numberAt(event.randomness, 0) % 6n) + 1 !== bonesState(event.gameState).die,
  },
  {
    change: 'a SKIP places in the last open column',
    edit: [
      'games/bones/bones.ts',
      'const [forced] = bonesLegalMoves({ phase, state })',
      'const forced = bonesLegalMoves({ phase, state }).at(-1)',
    ],
    matters(event, earlier) {
      const { before } = (sends(event, 'SKIP') && placement(event, earlier)) || {}
      return before?.boards[before.turn].filter((column) => column.length < 3).length > 1
    },
  },
  {
    change: 'a forfeit takes a turn longer',
    edit: ['games/bones/bones.ts', 'dueAt + 2n * turnLength', 'dueAt + 3n * turnLength'],
    matters: (event, earlier) =>
      sends(event, 'FORFEIT') &&
      event.timestamp <= bonesState(stateBefore(earlier)).since + 4n * configWord(earlier, 1),
  },
  {
    change: 'the odd unit of a draw goes to seat 1',
    edit: ['games/twoSeats.ts', 'recipient === players[0]', 'recipient === players[1]'],
    matters: (event, earlier) =>
      event.name === 'WinningsClaimed' && earlier.some(({ distributable = 0n }) => distributable % 2n === 1n),
  },
]

const isMove = (event, kind) => event.actionData?.length === 2 + 2 * 96 && numberAt(event.actionData, 31) === kind
const [isCommit, isReveal] = [(event) => isMove(event, 0n), (event) => isMove(event, 1n)]
const endsRound = (event, earlier) => isReveal(event) && earlier.filter(isReveal).length % 2 === 1
const roundBefore = (earlier) => numberAt(stateBefore(earlier), 48)
const sinceBefore = (earlier) => numberAt(stateBefore(earlier), 40, 8)
const winsIn = ({ gameState }) => [numberAt(gameState, 49), numberAt(gameState, 50)]

const rps = [
  {
    change: 'a tied round is a win for both',
    edit: ['games/rps/rpsPick.ts', 'prey[pick] === other', 'prey[other] !== pick'],
    matters: (event, earlier) => endsRound(event, earlier) && numberAt(event.gameState, 119) % 17n === 0n,
  },
  {
    change: 'the rounds are capped at four for each win',
    edit: ['games/rps/rpsSteps.ts', '5 * winsNeeded', '4 * winsNeeded'],
    matters: (event, earlier) =>
      endsRound(event, earlier) && event.phase !== 'RESOLVED' && roundBefore(earlier) >= 4n * configWord(earlier, 2),
  },
  {
    change: 'it takes one more win',
    edit: ['games/rps/rpsSteps.ts', '>= config.winsNeeded', '> config.winsNeeded'],
    matters: (event, earlier) =>
      endsRound(event, earlier) && event.phase === 'RESOLVED' && roundBefore(earlier) < 5n * configWord(earlier, 2),
  },
  {
    change: "a move in the window's last second is late",
    edit: ['games/rps/rps.ts', 'ctx.timestamp > stage.deadline', 'ctx.timestamp >= stage.deadline'],
    matters: (event, earlier) =>
      (isCommit(event) || isReveal(event)) && event.timestamp === sinceBefore(earlier) + configWord(earlier, 1),
  },
  {
    change: "a round's first commit restarts the clock",
    edit: ['games/rps/rpsSteps.ts', 'commitments.includes(null) ? state.since : timestamp', 'timestamp'],
    matters: (event, earlier) =>
      isCommit(event) && earlier.filter(isCommit).length % 2 === 0 && event.timestamp > sinceBefore(earlier),
  },
  {
    change: 'every commitment is bound to round 1',
    edit: ['games/rps/rpsSteps.ts', 'round: state.round, player', 'round: 1, player'],
    matters: (event, earlier) => isReveal(event) && roundBefore(earlier) > 1n,
  },
  {
    change: 'the leader wins a no-contest',
    edit: ['games/rps/rpsSteps.ts', 'abandoned || wins[0] === wins[1]', 'wins[0] === wins[1]'],
    matters: (event) => sends(event, 'ADVANCE') && new Set(winsIn(event)).size > 1,
  },
]

const entriesIn = (events) => events.filter(({ name }) => name === 'Contributed')

const jackpot = [
  {
    change: "an entry's first ticket belongs to the entry before",
    edit: ['games/jackpot/findHolder.ts', 'record.cumulativePot > ticket', 'record.cumulativePot >= ticket'],
    matters: (event, earlier) =>
      isDraw(event) &&
      entriesIn(earlier).some(
        (entry) =>
          entry.cumulativePot === numberAt(event.gameState, 8, 32) && entry.participant !== event.recipients[0],
      ),
  },
  {
    change: 'the minimum stake is too little',
    edit: ['games/jackpot/jackpot.ts', 'stake < config.minimumStake', 'stake <= config.minimumStake'],
    matters: (event, earlier) => event.name === 'Contributed' && event.amount === configWord(earlier, 2),
  },
  {
    change: 'an address enters only once',
    edit: [
      'games/jackpot/jackpot.ts',
      'enter({ lobby, config, state, timestamp }, { entrant, stake }) {',
      "enter({ lobby, ledger, config, state, timestamp }, { entrant, stake }) { if (ledger.getParticipantContext(entrant).joined) return reject('Once.')",
    ],
    matters: (event, earlier) =>
      event.name === 'Contributed' && entriesIn(earlier).some(({ participant }) => participant === event.participant),
  },
  {
    change: 'randomness has a second longer to arrive',
    edit: ['games/jackpot/jackpot.ts', 'randomnessTimeout = 3_600n', 'randomnessTimeout = 3_601n'],
    matters: (event, earlier) =>
      event.name === 'LobbyCancelled' &&
      earlier.some(({ name, timestamp }) => name === 'RandomnessRequested' && event.timestamp === timestamp + 3600n),
  },
  {
    change: 'the admin may not cancel',
    edit: ['games/jackpot/jackpot.ts', 'return actor === config.admin', 'return false'],
    matters: (event, earlier) => event.name === 'LobbyCancelled' && event.timestamp < configWord(earlier, 1),
  },
]

export const plantedChanges = Object.entries({ bones, rps, jackpot, delve }).flatMap(([game, changes]) =>
  changes.map((change) => ({ game, ...change })),
)
