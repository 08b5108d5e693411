import { describe, expect, it } from 'vitest'
import { actionsForOpenings, askOpenings, withUsualTimeouts } from './actionsForOpenings.js'

const [HOUR, DAY] = [3600n, 86_400n]
const lobbyIn = (phase, fields) => ({ phase, openedAt: 1000n, changedAt: 2000n, pot: 1n, provider: '0x01', ...fields })
const codec = { decode: () => ({}) }
const engineWith = (openings) => ({ codecs: { config: codec, state: codec }, openings })
const openingsOf = (lobby, engine) => withUsualTimeouts(lobby, askOpenings(lobby, engine))
const kinds = (lobby, openings, now, requestId = null) =>
  actionsForOpenings({ lobby, openings, requestId, startDelaySeconds: 10 }, now).map(({ kind }) => kind)

describe('openings', () => {
  const waiting = lobbyIn('WAITING_FOR_PLAYERS')

  it.each([
    ['WAITING_FOR_PLAYERS', 1000n + DAY],
    ['WAITING_RANDOMNESS', 2000n + HOUR],
    ['IN_PROGRESS', 2000n + DAY],
  ])('has a usual timeout for %s', (phase, cancelAt) => {
    expect(openingsOf(lobbyIn(phase), undefined)).toEqual({ cancelAt })
  })

  it("takes an engine's earlier times", () => {
    const openings = { startAt: 5n, cancelAt: 6n }
    expect(
      openingsOf(
        waiting,
        engineWith(() => openings),
      ),
    ).toEqual(openings)
  })

  it.each([
    ['puts the cancel off', () => ({ cancelAt: 10n * DAY })],
    ['returns nonsense', () => ({ startAt: 'now', cancelAt: null })],
    ['throws', () => JSON.parse('')],
  ])('keeps the usual timeout if the engine %s', (_, openings) => {
    expect(openingsOf(waiting, engineWith(openings))).toEqual({ cancelAt: 1000n + DAY })
  })
})

describe('actionsForOpenings', () => {
  it('leaves the players the delay, from the last entry, to start', () => {
    const [lobby, openings] = [lobbyIn('WAITING_FOR_PLAYERS'), { startAt: 0n, cancelAt: DAY }]
    expect(kinds(lobby, openings, 2009n)).toEqual([])
    expect(kinds(lobby, openings, 2010n)).toEqual(['start'])
  })

  it('tries a start before a cancel, even one that no engine suggests', () => {
    expect(kinds(lobbyIn('WAITING_FOR_PLAYERS'), { cancelAt: DAY }, DAY)).toEqual(['start', 'cancel'])
  })

  it('spends nothing on cancelling an empty pot', () => {
    expect(kinds(lobbyIn('WAITING_FOR_PLAYERS', { pot: 0n }), { cancelAt: DAY }, DAY)).toEqual([])
  })

  it('delivers, or else arms again, before it cancels', () => {
    const at = (now) => kinds(lobbyIn('WAITING_RANDOMNESS'), { cancelAt: 2000n + HOUR }, now, 7n)
    expect(at(2000n)).toEqual(['deliver'])
    expect(at(2000n + HOUR)).toEqual(['deliver', 'cancel'])
    expect(at(2000n + DAY)).toEqual(['deliver', 'rearm', 'cancel'])
  })

  it('only ever cancels a match that is under way', () => {
    expect(kinds(lobbyIn('IN_PROGRESS'), { startAt: 0n, cancelAt: DAY }, DAY - 1n)).toEqual([])
    expect(kinds(lobbyIn('IN_PROGRESS'), { startAt: 0n, cancelAt: DAY }, DAY)).toEqual(['cancel'])
  })
})
