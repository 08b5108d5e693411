import { describe, expect, it } from 'vitest'
import * as bytecodes from '../../devnet/generated/bytecode.js'
import { builtInEngines } from '../../engine/index.js'
import { createSuite } from '../../testing/createSuite.js'
import { parseOptions } from '../../testing/parseOptions.js'
import { suiteOf } from './suiteOf.mjs'

const cancels = ['cancelled by the opener before the start', 'cancelled by a stranger before the start']
const unanswered = 'cancelled by a stranger after the start'
const wins = ['won after move', 'won after FORFEIT', 'won after RESIGN']
const endings = {
  bones: [...cancels, unanswered, ...wins, 'split unevenly after move'],
  rps: [...cancels, ...wins, 'split unevenly after move', 'split unevenly after ADVANCE'],
  jackpot: [...cancels, unanswered, 'won after randomness'],
  delve: [
    ...cancels,
    unanswered,
    'won after move',
    'won after settlement',
    'split unevenly after move',
    expect.stringMatching(/after ADVANCE$/),
  ],
  pushflip: [...cancels, unanswered, 'split unevenly after move', 'split unevenly after FORFEIT'],
}

describe.each(builtInEngines.map((engine) => [engine.descriptor.rulesId, engine]))('%s', (rulesId, engine) => {
  const { checks, tally } = createSuite(parseOptions({ ...suiteOf(engine, bytecodes), matches: 10 }))
  for (const { name, run } of checks) it(name, run)

  it('was compared with its contract on every kind of ending', () => {
    expect(Object.keys(tally.endings)).toEqual(expect.arrayContaining(endings[rulesId]))
    expect(tally.matches).toBe(10)
    expect(tally.refusals).toBeGreaterThan(0)
    expect(tally.calls).toBeGreaterThan(tally.refusals)
  })
})
