import { pad, toHex, zeroAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import { foldGovernance } from './foldGovernance.js'

const [game, token, party, to] = [1, 2, 3, 4].map((n) => toHex(n, { size: 20 }))
const origin = { position: 3n, blockNumber: 9n, transactionHash: pad('0x0f') }
const fold = (event) => foldGovernance({ ...origin, event: { timestamp: 50n, ...event } })

describe('foldGovernance', () => {
  it('lists a game with its developer, if it has one', () => {
    const event = { name: 'GameSet', game, allowed: true, developer: party }
    expect(fold(event)).toEqual({
      listing: { position: 3n, kind: 'GAME', address: game, allowed: true, developer: party },
    })
    expect(fold({ ...event, developer: zeroAddress }).listing.developer).toBeNull()
  })

  it('delists a token', () => {
    expect(fold({ name: 'TokenSet', token, allowed: false })).toEqual({
      listing: { position: 3n, kind: 'TOKEN', address: token, allowed: false, developer: null },
    })
  })

  it('records whose fees were withdrawn, and where they went', () => {
    expect(fold({ name: 'FeesWithdrawn', token, party, to, amount: 7n })).toEqual({
      feeWithdrawal: { ...origin, token, party, recipient: to, amount: 7n, withdrawnAt: 50n },
    })
  })

  it('makes no row of other settings', () => {
    expect(fold({ name: 'OwnerSet', owner: party })).toEqual({})
  })
})
