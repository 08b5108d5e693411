import { serverEngines } from '../../engine/index.js'
import { startTestChain } from './chain.js'
import { createTestDatabase } from './database.js'
import { caughtUp, startRoles } from './roles.js'
import { addMocks, playKnockOut, scriptedStep } from './traffic.js'

/**
 * A chain and a database with three lobbies. `honest` and `drifted` are live, and each ends on step 8, a placement that
 * knocks a die out. `scripted` is resolved, and its game has no engine. Nothing is indexed until `sync`.
 */
export async function playedHistory() {
  const [chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  const mocks = await addMocks(chain)
  const [alice] = chain.players
  const honest = await chain.seatBones()
  const drifted = await chain.seatBones({ game: chain.games.bonesDrifted })
  for (const id of [honest, drifted]) await playKnockOut(chain, mocks, id)
  const scripted = await chain.open(alice, { game: mocks.scripted })
  await chain.writeHub(alice, 'enterLobby', scripted, 5000n, '0x'.padEnd(66, '0'))
  await chain.writeHub(alice, 'startLobby', scripted, scriptedStep('RESOLVED', { recipients: [alice] }))

  return {
    chain,
    database,
    mocks,
    lobbies: { honest, drifted, scripted },
    async sync(engines = serverEngines) {
      const roles = await startRoles(chain, database, { engines })
      await caughtUp(chain, database).finally(roles.stop)
    },
    stop: () => Promise.all([chain.stop(), database.stop()]),
  }
}
