import { expect, it } from 'vitest'
import { bones } from '../games/bones/bones.js'
import { builtInEngines } from '../games/builtInEngines.js'
import { engineBuild, findEngine } from './descriptor.js'

it('names an engine by its rules, their version and its build', () => {
  expect(engineBuild(bones)).toBe('bones@1+1.0.0')
})

it('keeps engines for several versions of the rules apart', () => {
  const second = { ...bones, descriptor: { ...bones.descriptor, rulesVersion: 2 } }
  const engines = [second, ...builtInEngines]
  expect(findEngine(engines, { rulesId: 'bones', rulesVersion: 1 })).toBe(bones)
  expect(findEngine(engines, { rulesId: 'bones', rulesVersion: 2 })).toBe(second)
  expect(findEngine(engines, { rulesId: 'chess', rulesVersion: 1 })).toBeUndefined()
  expect(findEngine(engines, { rulesId: null, rulesVersion: null })).toBeUndefined()
})
