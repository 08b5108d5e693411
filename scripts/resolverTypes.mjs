import { generate } from '@graphql-codegen/cli'

// Module paths are relative to api/generated/.
const engine = '../../engine/index.js'
const tables = '../../db/tables.js'

/** @param {string} folder @param {string[]} types */
const from = (folder, types) => Object.fromEntries(types.map((type) => [type, [`../${folder}/sources.js`, type]]))

/** Each type that has a connection, with the module and the name of the row that its resolvers are given. */
const rows = {
  ...from('viewer', ['Lobby', 'Position']),
  ...from('players', ['Player', 'PlayerTotal', 'Standing', 'DailyTotal', 'Collectable']),
  ...from('tournaments', ['Tournament', 'Profile', 'ProfileChange']),
  Game: ['../lists/listListed.js', 'Listed'],
  Token: ['../lists/listListed.js', 'Listed'],
  Participant: [engine, 'Participant'],
  Contribution: [engine, 'Contribution'],
  Step: [engine, 'Step'],
  RandomnessRequest: ['../lists/lobbyLists.js', 'AnsweredRequest'],
  Claim: [engine, 'Claim'],
  ClaimQuote: [tables, 'ClaimQuoteRow'],
  Refund: [engine, 'Refund'],
  ReplayDivergence: ['../lists/listDivergences.js', 'ListedDivergence'],
  RunEvent: ['../../engine/replay/seatRun.js', 'RunEvent'],
  Duty: ['../lists/listDuties.js', 'ListedDuty'],
  DutyAttempt: ['../lists/dutyAttempts.js', 'ListedAttempt'],
  StuckTotal: ['../../db/readStuck.js', 'StuckTotal'],
}

/** The same for the other types whose resolvers are given something else than the type itself. */
const sources = {
  ...from('viewer', ['Viewer', 'Transaction']),
  ...from('live', ['LobbyUpdate', 'LobbiesUpdate', 'PlayerUpdate', 'TournamentUpdate', 'DivergencesUpdate']),
  ...from('tournaments', ['TournamentTerms', 'Prize', 'TournamentEntrant', 'TournamentViewer']),
  ...from('tournaments', ['TournamentRound', 'TournamentMatch', 'TournamentLobby']),
  Engine: [engine, 'GameEngine'],
  Run: ['../resolvers/runResolvers.js', 'LobbySeat'],
  Deal: ['../resolvers/dealResolvers.js', 'ShownDeal'],
  Offering: [engine, 'Offering'],
  SeatColour: [engine, 'SeatColour'],
  Media: ['../media/publishMedia.js', 'PublishedMedia'],
  Image: ['../media/publishMedia.js', 'PublishedImage'],
  Manual: ['../media/publishMedia.js', 'PublishedManual'],
  Keeper: ['../../db/readKeeperStatus.js', 'KeeperStatus'],
  KeeperKey: ['../../db/readKeeperStatus.js', 'KeyStatus'],
  KeeperQueue: ['../../db/keeperTables.js', 'KeeperQueueRow'],
}

const config = {
  useTypeImports: true,
  enumsAsTypes: true,
  strictScalars: true,
  contextType: '../createContext.js#Context',
  scalars: { BigInt: 'bigint', ChainId: 'bigint', Address: 'viem#Address', Bytes: 'viem#Hex', JSON: `${engine}#Json` },
  mappers: Object.fromEntries([
    ['Settlement', `../resolvers/lobbyResolvers.js#LobbySettlement`],
    ...Object.entries(sources).map(([type, [module, name]]) => [type, `${module}#${name} as ${type}Source`]),
    ...Object.entries(rows).flatMap(([type, [module, row]]) => [
      [type, `${module}#${row} as ${type}Source`],
      [`${type}Connection`, `../paging/createConnection.js#Connection<${type}Source>`],
    ]),
  ]),
}

/** The TypeScript types of the resolvers that schema.graphql calls for. */
export async function resolverTypes() {
  const generates = { 'resolvers.ts': { plugins: ['typescript', 'typescript-resolvers'], config } }
  const [file] = await generate({ schema: 'schema.graphql', generates, silent: true }, false)
  return file.content
}
