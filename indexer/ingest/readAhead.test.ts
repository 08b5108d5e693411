import { setImmediate as turn } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { readAhead } from './readAhead.js'

function counter(end = Number.POSITIVE_INFINITY, error = undefined) {
  const state = { made: 0, isClosed: false }
  async function* source() {
    try {
      while (state.made < end) yield ++state.made
      if (error) throw error
    } finally {
      state.isClosed = true
    }
  }
  return { state, source: source() }
}

describe('readAhead', () => {
  it('runs no further ahead than its limit, and closes its source when the consumer leaves', async () => {
    const { state, source } = counter()
    for await (const items of readAhead(source, 3)) {
      await turn()
      expect(state.made).toBe(items.at(-1) + 3)
      if (state.made > 10) break
    }
    await turn()
    expect(state.isClosed).toBe(true)
  })

  it('delivers everything in order before an error', async () => {
    const seen = []
    const consume = async () => {
      for await (const items of readAhead(counter(7, new Error('Broken')).source, 3)) {
        await turn()
        seen.push(...items)
      }
    }
    await expect(consume()).rejects.toThrow('Broken')
    expect(seen).toEqual([1, 2, 3, 4, 5, 6, 7])
  })
})
