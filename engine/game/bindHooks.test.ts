import { pad, toHex, zeroHash } from 'viem'
import { describe, expect, it, vi } from 'vitest'
import { createLedger } from '../ledger/createLedger.js'
import { encodeLivenessAction } from '../liveness.js'
import { bindHooks } from './bindHooks.js'
import { accept, reject } from './gameEngine.js'

const player = `0x${'a1'.repeat(20)}`
const oneByte = {
  encode: (value) => toHex(value, { size: 1 }),
  decode(data) {
    if (data.length !== 4) throw new TypeError('Expected one byte.')
    return Number(data)
  },
}
const stepTo = (state) => accept({ state, phase: 'IN_PROGRESS', recipients: [] })

/** A game whose state is a counter. */
const counter = {
  codecs: { config: oneByte, state: oneByte, move: oneByte },
  open: ({ config }) => (config > 0 ? accept({ key: pad('0x0c'), state: config }) : reject('No.')),
  enter: ({ state }, { stake }) => (stake > 0n ? accept({ positionId: zeroHash, state: state + 1 }) : reject('No.')),
  start: ({ state }) => stepTo(state + 2),
  applyMove: ({ state }, { move }) => (move > 0 ? stepTo(state + move) : reject('No.')),
  applyRandomness: (_, randomness) => accept({ state: Number(randomness), phase: 'RESOLVED', recipients: [player] }),
  canCancel: ({ state }, { data }) => state === Number(data),
  quoteClaim: ({ state }, { claimId }) => accept({ recipient: player, amount: BigInt(state) + BigInt(claimId) }),
}
const hooks = bindHooks(counter)
const scopeOf = (lobby) => ({
  lobby: { config: '0x05', gameState: '0x10', ...lobby },
  ledger: createLedger(),
  chainId: 1,
  hub: `0x${'0b'.repeat(20)}`,
  blockNumber: 2n,
  timestamp: 3n,
})
const scope = scopeOf({})

describe('bindHooks', () => {
  it('takes bytes to bytes through all seven hooks', () => {
    expect(hooks.onLobbyOpen(scopeOf({ gameState: '0x' }), player, '0x')).toEqual(
      accept({ lobbyKey: pad('0x0c'), gameState: '0x05' }),
    )
    expect(hooks.onEntry(scope, player, 1n, '0x')).toEqual(accept({ positionId: zeroHash, gameState: '0x11' }))
    expect(hooks.onLobbyStart(scope, player, '0x').value.gameState).toBe('0x12')
    expect(hooks.onPlayerAction(scope, player, '0x07').value.gameState).toBe('0x17')
    expect(hooks.onRandomness(scope, pad('0x2a'))).toEqual(
      accept({ gameState: '0x2a', phase: 'RESOLVED', recipients: [player] }),
    )
    expect([hooks.canCancel(scope, player, '0x10'), hooks.canCancel(scope, player, '0x11')]).toEqual([true, false])
    expect(hooks.getClaim(scope, pad('0x01'), '0x')).toEqual(accept({ recipient: player, amount: 17n }))
  })

  it("passes on the engine's rejections", () => {
    expect(hooks.onLobbyOpen(scopeOf({ config: '0x00' }), player, '0x')).toEqual(reject('No.'))
    expect(hooks.onEntry(scope, player, 0n, '0x')).toEqual(reject('No.'))
    expect(hooks.onPlayerAction(scope, player, '0x00')).toEqual(reject('No.'))
  })

  it("rejects a player's malformed config or move", () => {
    expect(hooks.onLobbyOpen(scopeOf({ config: '0x' }), player, '0x')).toEqual(
      reject('The config is malformed: Expected one byte.'),
    )
    expect(hooks.onPlayerAction(scope, player, '0x0102')).toEqual(reject('The move is malformed: Expected one byte.'))
  })

  it('throws for a state that the engine cannot read', () => {
    expect(() => hooks.onPlayerAction(scopeOf({ gameState: '0x' }), player, '0x01')).toThrow('Expected one byte.')
  })

  it('sends a liveness action to applyLiveness, with the whole scope', () => {
    const applyLiveness = vi.fn(() => stepTo(0))
    bindHooks({ ...counter, applyLiveness }).onPlayerAction(scope, player, encodeLivenessAction('FORFEIT', player))
    expect(applyLiveness).toHaveBeenCalledExactlyOnceWith(
      { ...scope, config: 5, state: 16 },
      { action: 'FORFEIT', subject: pad(player), actor: player },
    )
  })

  it('reads the same bytes as a move in a game without liveness', () => {
    expect(hooks.onPlayerAction(scope, player, encodeLivenessAction('SKIP')).reason).toMatch('The move is malformed')
  })
})
