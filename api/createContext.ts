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
import { createLobbyPager, createPager, type Pager } from './paging/createPager.js'

export type Context = ReturnType<typeof createContext>

/** Most requests use few of the pagers, or none. */
function lazily<Row>(create: () => Pager<Row>): Pager<Row> {
  let pager: Pager<Row> | undefined
  return (ownerId, args) => {
    pager ??= create()
    return pager(ownerId, args)
  }
}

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
    /** An answer holds only until this time on the chain. A subscription reads it again then. */
    noteDeadline(_time: bigint): void {},
    /** An answer holds only until one of this account's lobbies changes. */
    notePlayer(_address: Address): void {},
    /** How many fields the lists that have been read will have in the response. */
    listed: { fields: 0 },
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
      participants: lazily(() => createLobbyPager(db, lists.participants)),
      contributions: lazily(() => createLobbyPager(db, lists.contributions)),
      steps: lazily(() => createLobbyPager(db, lists.steps)),
      randomnessRequests: lazily(() => createLobbyPager(db, lists.randomnessRequests)),
      claims: lazily(() => createLobbyPager(db, lists.claims)),
      refunds: lazily(() => createLobbyPager(db, lists.refunds)),
      claimQuotes: lazily(() => createLobbyPager(db, lists.claimQuotes)),
      runEvents: createRunEventPager(db),
      duties: lazily(() => createLobbyPager(db, lobbyDuties)),
      attempts: lazily(() => createPager(db, dutyAttempts, { name: 'duty', column: 'dutyNumber' })),
    },
  }
}
