import { expect, it } from 'vitest'
import { pushflip } from '../../engine/index.js'
import { playingPushflip } from './pushflipTactics.js'
import { tableScripts } from './tableScripts.js'

const [dealer, ...players] = ['d', '1', '2'].map((digit) => `0x${digit.repeat(40)}`)

/** Seat 1's turn, after seat 0 has stayed. A card's id is one less than its value. */
function turnOf(stayedOn, hand, { stage = 'TURN', chance = 0n } = {}) {
  const config = pushflip.configure({ seatCount: 2, clockSeconds: 30, stake: 100n, opener: dealer })
  const lobby = { phase: 'WAITING_PLAYER_ACTION', pot: 400n, feeBps: 0 }
  const { state: empty } = pushflip.open({ lobby, config, timestamp: 0n }).value
  const seat = (index, status, hand) => ({
    player: players[index],
    stake: 100n,
    burned: 0,
    airdropped: 0,
    status,
    hand,
  })
  const seats = [seat(0, 'STAYED', stayedOn), seat(1, 'PLAYING', hand)]
  return { ctx: { lobby, config, state: { ...empty, stage, deal: 1, turn: 1, bond: 200n, seats } }, seat: 1, chance }
}
const moveAt = (turn) => playingPushflip.strategy(turn.ctx.state, turn).kind

const nine = [0, 1, 2, 3, 4, 5, 6, 7, 8]
const unbeatable = [12, 90, 91]

it('stays on a risky hand that leads, and hits one that has lost unless it is full', () => {
  expect(moveAt(turnOf([12], [0]))).toBe('HIT')
  expect(moveAt(turnOf([12], [...nine, 9]))).toBe('STAY')
  // On nine values, a hit busts over 30% of the time.
  const [leading, beaten] = [turnOf([12], nine), turnOf(unbeatable, nine)]
  expect([moveAt(leading), moveAt(beaten)]).toEqual(['STAY', 'HIT'])
  expect(moveAt(turnOf(unbeatable, [...nine, 9]))).toBe('STAY')
  expect(moveAt(turnOf([12], [0, 13], { stage: 'BUST' }))).toBe('DECLINE')
})

it('stays on any score if the scried card would bust it', () => {
  const turn = turnOf(unbeatable, [0])
  turn.ctx.state.next = 13
  expect(moveAt(turn)).toBe('STAY')
})

it('scries only at some risk, and buys neither that nor a second chance every time', () => {
  const buys = (kind, hand, stage) =>
    [0n, 1n, 2n].map((chance) => playingPushflip.buys(kind, turnOf([12], hand, { stage, chance })))
  expect(buys('SCRY', [])).toEqual([false, false, false])
  expect(buys('SCRY', [0, 1, 2])).toEqual([true, false, false])
  expect(buys('SECOND_CHANCE', [0, 13], 'BUST')).toEqual([false, true, true])
})

it("has every table in one rota, which leaves dev's first minute to the other games", () => {
  const rotas = new Set(tableScripts.filter(({ engine }) => engine === pushflip).map(({ rota }) => rota))
  expect([...rotas].map(({ firstDelayMs }) => firstDelayMs > 60_000)).toEqual([true])
})
