import { describe, expect, it, vi } from 'vitest'
import { createSkipCounter } from './createSkipCounter.js'

const lobby = { id: 1n, game: '0x01', stateDigest: '0xaa' }
const skips = new Map([['0x0a', 1]])

describe('createSkipCounter', () => {
  it('counts once for each state', async () => {
    const count = vi.fn(async () => skips)
    const skipsIn = createSkipCounter(count, vi.fn())
    for (const stateDigest of ['0xaa', '0xaa', '0xbb']) expect(await skipsIn({ ...lobby, stateDigest }, [])).toBe(skips)
    expect(count).toHaveBeenCalledTimes(2)
  })

  it('does not wait for a slow count, and has it for a later plan', async () => {
    let finish
    const slow = new Promise((resolve) => {
      finish = resolve
    })
    const skipsIn = createSkipCounter(() => slow, vi.fn())
    expect(await skipsIn(lobby, [])).toBeUndefined()
    finish(skips)
    await expect.poll(() => skipsIn(lobby, [])).toBe(skips)
  })

  it('warns of a count that fails, and does not repeat it at the next plan', async () => {
    const [count, warn] = [vi.fn().mockRejectedValue(new Error('No answer')), vi.fn()]
    const skipsIn = createSkipCounter(count, warn)
    expect([await skipsIn(lobby, []), await skipsIn(lobby, [])]).toEqual([undefined, undefined])
    expect(count).toHaveBeenCalledOnce()
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('No answer'))
  })
})
