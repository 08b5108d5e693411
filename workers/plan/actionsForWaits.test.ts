import { zeroAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import { actionsForWaits } from './actionsForWaits.js'

const [alice, bob] = ['a', 'b'].map((digit) => `0x${digit.repeat(40)}`)
const subject = `0x${'1'.repeat(64)}`
const wait = (fields) => ({ kind: 'PLAYER_ACTION', actor: alice, subject, dueAt: 100n, forfeitAt: 200n, ...fields })
const skip = (player) => ({ kind: 'skip', player, subject })
const decide = (waits, now, skips = {}) =>
  actionsForWaits({ waits, skips: new Map(Object.entries(skips)), maxSkips: 2 }, now)

describe('actionsForWaits', () => {
  it('skips only strictly after the deadline', () => {
    expect(decide([wait()], 100n)).toEqual([])
    expect(decide([wait()], 101n)).toEqual([skip(alice)])
  })

  it('waits for the forfeit of the player who has used up their skips, and of no other', () => {
    expect(decide([wait(), wait({ actor: bob })], 200n, { [alice]: 2, [bob]: 1 })).toEqual([skip(bob)])
  })

  it('puts a forfeit first, with a skip for a game that refuses it', () => {
    expect(decide([wait()], 201n, { [alice]: 2 })).toEqual([{ kind: 'forfeit', player: alice }, skip(alice)])
  })

  it('skips without limit where there is no forfeit', () => {
    expect(decide([wait({ forfeitAt: 0n })], 101n, { [alice]: 50 })).toEqual([skip(alice)])
  })

  it('never skips a wait that has only a forfeit', () => {
    expect(decide([wait({ dueAt: 0n })], 201n)).toEqual([{ kind: 'forfeit', player: alice }])
  })

  it('advances a wait with no actor, whatever its kind, and forfeits nobody for it', () => {
    expect(decide([wait({ actor: zeroAddress })], 201n)).toEqual([{ kind: 'advance', subject }])
  })

  it('with no count, holds back only the skips that a forfeit will follow', () => {
    const waits = [wait(), wait({ actor: bob, forfeitAt: 0n })]
    expect(actionsForWaits({ waits, skips: undefined, maxSkips: 2 }, 101n)).toEqual([skip(bob)])
  })
})
