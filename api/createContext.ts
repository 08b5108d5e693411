import DataLoader from 'dataloader'
import type { Address } from 'viem'
import type { Db } from '../db/connect.js'
import { readKeeperStatus } from '../db/readKeeperStatus.js'
import { readSyncStatus } from '../db/readSyncStatus.js'
import type { Catalogue } from './createCatalogue.js'
import { createEngineAsker } from './engines/createEngineAsker.js'
import type { HubCalls } from './hubCalls.js'
import { createRunEventPager } from './lists/createRunEventPager.js'
import { dutyAttempts } from './lists/dutyAttempts.js'
import { lobbyDuties } from './lists/listDuties.js'
import * as lists from './lists/lobbyLists.js'
import { createTranscriptLoader } from './loaders/createTranscriptLoader.js'
import { loadAllowedGames } from './loaders/loadAllowedGames.js'
import { loadListed } from './loaders/loadListed.js'
import { loadLobbies } from './loaders/loadLobbies.js'
import { loadObservations } from './loaders/loadObservations.js'
import { loadReplays } from './loaders/loadReplays.js'
import { loadRuns } from './loaders/loadRuns.js'
import { loadSettlements } from './loaders/loadSettlements.js'
import { loadStuck } from './loaders/loadStuck.js'
import { once } from './once.js'
import { createLobbyPager, createPager } from './paging/createPager.js'

export type Context = ReturnType<typeof createContext>

/** What the resolvers of one request read through. It batches and remembers, so it must not outlive the request. */
export function createContext(db: Db, catalogue: Catalogue, calls: HubCalls) {
  return {
    calls,
    db,
    catalogue,
    askEngine: createEngineAsker(db),
    transcripts: createTranscriptLoader(db),
    allowedGames: once(() => loadAllowedGames(db)),
    syncStatus: once(() => readSyncStatus(db)),
    keeperStatus: once(() => readKeeperStatus(db)),
    loaders: {
      lobby: new DataLoader((ids: readonly bigint[]) => loadLobbies(db, ids)),
      settlement: new DataLoader((ids: readonly bigint[]) => loadSettlements(db, ids)),
      observation: new DataLoader((ids: readonly bigint[]) => loadObservations(db, ids)),
      replay: new DataLoader((ids: readonly bigint[]) => loadReplays(db, ids)),
      runs: new DataLoader((ids: readonly bigint[]) => loadRuns(db, ids)),
      stuck: new DataLoader((ids: readonly bigint[]) => loadStuck(db, ids)),
      game: new DataLoader((addresses: readonly Address[]) => loadListed(db, 'GAME', addresses)),
      token: new DataLoader((addresses: readonly Address[]) => loadListed(db, 'TOKEN', addresses)),
    },
    pagers: {
      participants: createLobbyPager(db, lists.participants),
      contributions: createLobbyPager(db, lists.contributions),
      steps: createLobbyPager(db, lists.steps),
      randomnessRequests: createLobbyPager(db, lists.randomnessRequests),
      claims: createLobbyPager(db, lists.claims),
      refunds: createLobbyPager(db, lists.refunds),
      claimQuotes: createLobbyPager(db, lists.claimQuotes),
      runEvents: createRunEventPager(db),
      duties: createLobbyPager(db, lobbyDuties),
      attempts: createPager(db, dutyAttempts, { name: 'duty', column: 'dutyNumber' }),
    },
  }
}
