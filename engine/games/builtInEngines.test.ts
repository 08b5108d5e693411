import { describe, expect, it } from 'vitest'
import { builtInEngines } from './builtInEngines.js'

const [opener, token] = [`0x${'0a'.repeat(20)}`, `0x${'0b'.repeat(20)}`]

describe.each(builtInEngines.map((engine) => [engine.descriptor.rulesId, engine]))('%s', (_, engine) => {
  const choices = engine.descriptor.offerings.flatMap((offering) =>
    offering.clocks.map((clockSeconds) => {
      return { offering, seatCount: offering.seatCounts[0] ?? 0, clockSeconds, stake: 7500n, opener, now: 100n }
    }),
  )

  it('opens every clock of every offering, and knows the lobby for one of that offering', () => {
    for (const choice of choices) {
      const config = engine.configure(choice)
      expect(engine.open({ lobby: { token }, config, timestamp: 101n }, { opener, data: '0x' }).ok).toBe(true)
      expect([engine.offeringOf(config), engine.entryStake(config)]).toEqual([choice.offering.id, 7500n])
    }
  })

  it('offers no clock so short that a slow block alone would forfeit a player', () => {
    const forfeiting = choices.filter(({ offering }) => offering.timeoutPolicy === 'FORFEIT')
    expect(forfeiting.filter(({ clockSeconds }) => clockSeconds < 60)).toEqual([])
  })

  it('has no offering for a clock of its own', () => {
    expect(engine.offeringOf(engine.configure({ ...choices[0], clockSeconds: 77 }))).toBeUndefined()
  })
})
