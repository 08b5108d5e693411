import { maxUint256, pad } from 'viem'
import { describe, expect, it } from 'vitest'
import {
  delve,
  delveInstructions,
  encodePacket,
  foldTranscript,
  padAddress,
  transcriptRoot,
  transcriptsFromEvents,
} from '../../engine/index.js'
import { seededRandom } from '../support/seededRandom.js'
import { createTable, hub, players, stranger } from './createTable.js'

const luck = pad('0x99')
const quit = encodePacket([delveInstructions.surrender()])
const commit = (seat, packet = delve.legalMoves(begun().ctx, { seat: 0 })[0].packet) => ({
  kind: 'COMMIT',
  seat,
  packet,
})
const statuses = ({ state }) => state.seats.map(({ status }) => status)

function begun(settings) {
  const table = createTable(settings)
  table.reveal(luck)
  return table
}

it.each([
  [{ seats: 1 }, '2 to 4 seats'],
  [{ seats: 5 }, '2 to 4 seats'],
  [{ rounds: 0 }, '1 to 32 rounds'],
  [{ rounds: 33 }, '1 to 32 rounds'],
  [{ clockSeconds: 4 }, 'below 5 s'],
  [{ requiredStake: maxUint256 / 4n + 1n }, 'overflow'],
])('opens no lobby with %o', (change, reason) => {
  const { ctx } = createTable()
  expect(delve.open({ ...ctx, config: { ...ctx.config, ...change } }, {}).reason).toContain(reason)
})

it('takes one packet from each player, and a settlement only of the true transcript', () => {
  const { ctx, move, settle, reveal } = begun()
  expect(move(commit(0), stranger)).toContain('Seat 0 is not')
  expect(move(commit(2))).toBe('There is no seat 2.')
  expect(settle(0)).toContain('has not ended')
  move(commit(0))
  expect(move(commit(0))).toContain('owes no packet')
  move(commit(1, quit))
  expect(settle(1)).toBe('Nobody may move in WAITING_RANDOMNESS.')
  reveal(luck)
  expect(settle(0, [luck])).toBe('Seat 0 has folded 3 words, not 1.')
  expect(settle(0, ctx.transcripts[1].words)).toBe('That is not the transcript of seat 0.')
  const shown = delve.view(ctx, { seat: null }).seats.map(({ run }) => run)
  settle(0)
  expect(settle(0)).toBe('Seat 0 is SETTLED already.')
  settle(1)
  expect(ctx.recipients).toEqual([players[0]])
  expect(delve.outcome(ctx)).toEqual({ ranking: [[players[0]], [players[1]]], reason: 'SETTLED' })
  expect(delve.view({ ...ctx, transcripts: undefined }, { seat: null }).seats.map(({ run }) => run)).toEqual(shown)
})

it('frees a round from waiting for a run that has ended', () => {
  const { ctx, move, settle, reveal } = begun({ rounds: 3 })
  for (const seat of [0, 1]) move(commit(seat, seat ? quit : undefined))
  reveal(luck)
  move(commit(0))
  expect(delve.legalMoves(ctx, { seat: 1 }).map(({ kind }) => kind)).toEqual(['SETTLE', 'RETIRE'])
  settle(1)
  expect([ctx.lobby.phase, ...statuses(ctx)]).toEqual(['WAITING_RANDOMNESS', 'COMMITTED', 'SETTLED'])
})

it('skips only past the clock, voids only after a day, and splits a tie to the last unit', () => {
  const { ctx, nudge, settle } = begun({ seats: 4 })
  ctx.timestamp = 130n
  expect(nudge('SKIP')).toContain('No wait is open')
  ctx.timestamp = 131n
  expect(nudge('FORFEIT')).toContain('No wait is open')
  for (const player of players) nudge('SKIP', padAddress(player))
  settle(2)
  ctx.timestamp += 86_400n
  expect(nudge('ADVANCE')).toContain('No wait is open')
  ctx.timestamp++
  nudge('ADVANCE')
  expect(statuses(ctx)).toEqual(['VOID', 'VOID', 'SETTLED', 'VOID'])
  expect(delve.outcome(ctx)).toEqual({ ranking: [players], reason: 'TIMED_OUT' })
  ctx.lobby.pot = 403n
  const quotes = [...players, stranger].map((one) => delve.quoteClaim(ctx, { claimId: padAddress(one) }).value?.amount)
  expect(quotes).toEqual([102n, 99n, 99n, 99n, undefined])
})

describe("transcripts from the hub's events", () => {
  function step(table, random) {
    const { ctx, move, settle, reveal, nudge } = table
    if (ctx.lobby.phase === 'WAITING_RANDOMNESS') return reveal(random.word())
    ctx.timestamp += 31n
    if (random.chance(0.05)) return nudge('SKIP')
    if (random.chance(0.3)) return settle(random.below(ctx.config.seats))
    const seat = random.pick(delve.seatsToAct(ctx))
    const moves = delve.legalMoves(ctx, { seat })
    if (random.chance(0.2)) return move(commit(seat, random.word()))
    expect(move(random.chance(0.2) ? random.pick(moves) : moves[0])).toBeUndefined()
  }

  it('refold to the state after every step, in any order and with repeats', () => {
    for (let seed = 0; seed < 40; seed++) {
      const random = seededRandom(seed)
      const table = createTable({ seats: 2 + random.below(3), rounds: 1 + random.below(6) })
      while (table.ctx.lobby.phase !== 'RESOLVED') {
        step(table, random)
        const repeated = [...table.events, random.pick(table.events), { name: 'Claimed', lobbyId: 7n }]
        const shuffled = repeated
          .map((event) => [random.fraction(), event])
          .sort(([a], [b]) => a - b)
          .map(([, event]) => event)
        const folds = transcriptsFromEvents(shuffled, table.ctx.config.seats).map(({ words }, seat) =>
          foldTranscript(transcriptRoot({ chainId: 1, hub, lobbyId: 7n, seat }), words),
        )
        expect(folds, `seed ${seed}`).toEqual(table.ctx.state.folds)
      }
    }
  })

  it('are not built over a missing step, or from two lobbies', () => {
    const { events, move } = begun()
    move(commit(0))
    expect(() => transcriptsFromEvents(events.toSpliced(1, 1), 2)).toThrow('Step 2 is missing')
    expect(() => transcriptsFromEvents([...events, { ...events[2], lobbyId: 8n }], 2)).toThrow('steps of 2 lobbies')
  })
})
