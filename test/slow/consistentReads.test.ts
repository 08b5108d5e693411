import { afterAll, beforeAll, expect, it } from 'vitest'
import { builtInEngines } from '../../engine/index.js'
import { startTestChain } from '../support/chain.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'
import { seededRandom } from '../support/seededRandom.js'
import { startApi } from '../support/startApi.js'
import { addMocks, createTraffic } from '../support/traffic.js'

let chain, database, roles, api

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  roles = await startRoles(chain, database, { roles: ['indexer'] })
  api = await startApi(database.db, builtInEngines)
})
afterAll(async () => {
  api.stop()
  await roles.stop()
  await Promise.all([chain.stop(), database.stop()])
})

const query = `{
  status { eventCount }
  lobbies {
    totalCount
    nodes {
      id phase step pot participantCount
      participants { totalCount }
      contributions { nodes { amount } }
      steps { totalCount }
      settlement { mode }
    }
  }
}`

it('gives a crowd of readers one state in each response, while the indexer keeps up with the chain', async () => {
  const act = createTraffic(chain, await addMocks(chain), seededRandom('consistent reads'))
  await caughtUp(chain, database, { replay: false })
  const states = new Map()
  let isPlaying = true

  async function watch() {
    for (let seen = 0; isPlaying; ) {
      const { status, lobbies } = await api.read(query)
      expect(Number(status.eventCount)).toBeGreaterThanOrEqual(seen)
      seen = Number(status.eventCount)
      expect(lobbies).toEqual(states.get(seen) ?? lobbies)
      states.set(seen, lobbies)
    }
  }
  async function play() {
    while (isPlaying && states.size < 25) await act()
    await caughtUp(chain, database, { replay: false })
  }
  await Promise.all(
    [play(), ...Array.from({ length: 6 }, watch)].map((work) =>
      work.finally(() => {
        isPlaying = false
      }),
    ),
  )

  for (const { totalCount, nodes } of states.values()) {
    expect(nodes).toHaveLength(totalCount)
    for (const { phase, step, pot, participantCount, participants, contributions, steps, settlement } of nodes) {
      const staked = contributions.nodes.reduce((sum, { amount }) => sum + BigInt(amount), 0n)
      expect([steps.totalCount, participants.totalCount, String(staked)]).toEqual([step, participantCount, pot])
      expect(settlement !== null).toBe(phase === 'RESOLVED')
    }
  }
})
