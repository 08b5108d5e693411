// Records the golden matches in this folder from the real hub and games: `npx jiti test/golden/record.ts`.
// A match on record is never recorded again, as its worth is that it stays the same. Delete its file to replace it.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { bones, delve, formatGoldenMatch, jackpot, pushflip, rps } from '../../engine/index.js'
import { createRandom } from '../../testing/play/createRandom.js'
import { endingOf, playMatch } from '../../testing/play/playMatch.js'
import { contextAt, historyOf } from '../../testing/play/position.js'
import { drawTable, offeredVariants } from '../../testing/play/tables.js'
import { playThroughHub } from '../conformance/playThroughHub.js'
import { startHubChain } from '../conformance/startHubChain.js'

const callsOf = (match) => historyOf(match).flatMap(({ last }) => last?.call ?? [])
const stateOf = (match) => contextAt(match).state
const ends = (ending) => (match) => endingOf(match) === ending
const isStaked = (match) => match.lobby.pot > 0n
const isShort = (match) => match.depth < 20

const cancels = [
  ['cancelled-by-opener', "opener's cancel", ends('cancelled by the opener before the start'), isStaked],
  ['never-started', "stranger's cancel", ends('cancelled by a stranger before the start'), isStaked],
]
const unanswered = ['no-randomness', 'cancel in play', ends('cancelled by a stranger after the start'), isShort]
const quits = ['FORFEIT', 'RESIGN'].map((aim) => [aim.toLowerCase(), aim, ends(`won after ${aim}`), isShort])
const hasBiasedByte = (match) =>
  callsOf(match)
    .slice(5)
    .some(({ data, label }) => label === 'randomness' && data >= '0xfc')
const movesAtDeadline = (match) =>
  historyOf(match)
    .slice(5)
    .some(
      ({ last: { from, call } }) => call.time === stateOf(from).since + BigInt(contextAt(from).config.windowSeconds),
    )
const isOnBoundary = (match) =>
  match.records.some(
    ({ cumulativePot, participant }) => cumulativePot === stateOf(match).ticket && participant !== match.recipients[0],
  )

const runsOf = (match) => stateOf(match).results.filter((run) => run !== null)
const seated = (count) => (match) => match.lobby.participantCount === count
const isWon = ({ lobby, recipients }) => lobby.phase === 'RESOLVED' && recipients.length === 1
const scores = (least) => (match) => runsOf(match).some(({ xp }) => xp >= least)
const endsRun = (end) => (match) => runsOf(match).some((run) => delve.transcript.endOf(run) === end)
const settlesWhile = (status) => (match) =>
  historyOf(match)
    .slice(2)
    .some((at) =>
      stateOf(at.last.from).seats.some((one, seat) => one.status === status && stateOf(at).results[seat] !== null),
    )
const skips = (match) => callsOf(match).filter(({ label }) => label === 'SKIP').length > 1
const playsEveryRound = (match) =>
  stateOf(match).seats.some(({ packets }) => packets === contextAt(match).config.rounds)

const endsIn = (stage) => (match) => stateOf(match).stage === stage
const hasSeat = (holds) => (match) => stateOf(match).seats.some(holds)
const isSponsored = (match) => stateOf(match).gifts.length > 0 && stateOf(match).bounties.length > 0
const isWithin = (calls) => (match) => match.depth <= calls

/** For each match: its name, its aim, and all that must be true of it. */
const wishes = new Map([
  [
    bones,
    [
      ['win', 'play', ends('won after move'), isStaked, hasBiasedByte],
      ['skips', 'stall', ends('won after SKIP'), isStaked],
      ['draw', 'draw', ends('split unevenly after move')],
      ...[...quits, ...cancels, unanswered],
    ],
  ],
  [
    rps,
    [
      ['win', 'stall', ends('won after move'), isStaked, movesAtDeadline, (match) => stateOf(match).round > 3],
      ['draw', 'draw', ends('split unevenly after move'), (match) => stateOf(match).round === 5],
      ['no-contest', 'ADVANCE', ends('split unevenly after ADVANCE'), (match) => new Set(stateOf(match).wins).size > 1],
      ...[...quits, ...cancels],
    ],
  ],
  [
    jackpot,
    [
      [
        'win',
        'stall',
        ends('won after randomness'),
        ({ lobby }) => lobby.contributionCount > lobby.participantCount + 2,
      ],
      ['first-ticket-of-an-entry', 'play', ends('won after randomness'), isOnBoundary],
      ...[...cancels, unanswered],
    ],
  ],
  [
    delve,
    [
      ['win', 'play', isWon, isStaked, seated(2), playsEveryRound, scores(40), (match) => match.depth < 40],
      ['tie', 'draw', (match) => endingOf(match).startsWith('split unevenly'), scores(1), isShort],
      ['skips', 'stall', isWon, isStaked, seated(3), skips, isShort],
      [
        'early-settlement',
        'play',
        isWon,
        isShort,
        seated(2),
        endsRun('SLAIN'),
        endsRun('MALFORMED'),
        settlesWhile('RUNNING'),
      ],
      ['void-seat', 'ADVANCE', ends('won after ADVANCE'), isStaked, seated(4), isShort],
      ...[...cancels, [...unanswered, (match) => match.lobby.step > 2]],
    ],
  ],
  [
    pushflip,
    [
      [
        'win',
        'play',
        endsIn('WON'),
        isSponsored,
        hasSeat(({ burned }) => burned >= 50),
        hasSeat(({ airdropped }) => airdropped > 0),
        isWithin(45),
      ],
      cancels[1],
      ['dealer-forfeit', 'FORFEIT', endsIn('DEALER_FORFEITED'), hasSeat(({ burned }) => burned > 0), isWithin(30)],
      ['resign', 'RESIGN', endsIn('WON'), hasSeat(({ status }) => status === 'QUIT'), isWithin(25)],
    ],
  ],
])

function findMatch(venue, name, aim, conditions) {
  for (let tries = 0; tries < 10_000; tries++) {
    const random = createRandom(`${name}/${tries}`)
    const table = drawTable(
      venue,
      random.pick(offeredVariants(venue.engine)),
      random,
      ['draw', 'ADVANCE'].includes(aim),
    )
    const match = playMatch(table, aim, random)
    if (conditions.every((holds) => holds(match))) return match
  }
  throw new Error(`No match is fit to be ${name}.`)
}

const chain = await startHubChain()
try {
  for (const [engine, matches] of wishes) {
    const { rulesId, rulesVersion } = engine.descriptor
    mkdirSync(`test/golden/${rulesId}`, { recursive: true })
    for (const [name, aim, ...conditions] of matches) {
      const file = `test/golden/${rulesId}/${name}.json`
      if (existsSync(file)) continue
      const entries = await playThroughHub(chain, findMatch(await chain.venueFor(engine), file, aim, conditions))
      const { chainId, hub } = chain
      writeFileSync(file, formatGoldenMatch({ chainId, hub, rules: { rulesId, rulesVersion }, gaps: [], entries }))
      console.log(`Recorded ${file}`)
    }
  }
} finally {
  await chain.stop()
}
