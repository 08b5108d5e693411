import { startTestChain } from '../support/chain.js'
import { createTestDatabase } from '../support/database.js'
import { createReference } from '../support/tables.js'
import { addMocks } from '../support/traffic.js'

/** What the simulation's runs share. Each leaves it as it found it. */
export async function startWorld() {
  const [chain, database, reference] = await Promise.all([startTestChain(), createTestDatabase(), createReference()])
  const mocks = await addMocks(chain)
  return {
    chain,
    mocks,
    database,
    reference,
    stop: () => Promise.all([chain.stop(), database.stop(), reference.stop()]),
  }
}
