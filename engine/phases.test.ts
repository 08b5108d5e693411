import { expect, it } from 'vitest'
import { isLive, lobbyPhases } from './phases.js'

it('counts a lobby as live from its opening until it ends', () => {
  expect(lobbyPhases.filter((phase) => !isLive(phase))).toEqual(['NONE', 'RESOLVED', 'CANCELLED'])
})
