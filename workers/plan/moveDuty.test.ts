import { describe, expect, it } from 'vitest'
import { moveDuty } from './moveDuty.js'

const lobby = { id: 7n, step: 3, stateDigest: `0x${'ab'.repeat(24)}` }
const actionsAt = (now) => [...(now > 200n ? [{ kind: 'forfeit' }] : []), ...(now > 100n ? [{ kind: 'skip' }] : [])]
const plan = (head, next) => moveDuty(lobby, { head, next }, actionsAt)

describe('moveDuty', () => {
  it('plans nothing before anything is due', () => {
    expect(plan(99n, 100n)).toEqual([])
  })

  it('gives a guess, a skip and a forfeit each its own backoff, and all one job', () => {
    const duties = [...plan(100n, 101n), ...plan(101n, 101n), ...plan(201n, 201n)]
    expect(new Set(duties.map(({ id }) => id)).size).toBe(3)
    expect(new Set(duties.map(({ jobId }) => jobId)).size).toBe(1)
  })

  it('survives the trip through the queue', () => {
    expect(JSON.parse(JSON.stringify(plan(101n, 101n)))).toMatchObject([{ lobbyId: '7', step: 3 }])
  })
})
