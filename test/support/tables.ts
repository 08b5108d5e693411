import { sql } from 'kysely'
import { createTestDatabase } from './database.js'
import { caughtUp, startRoles } from './roles.js'

/** Every table that follows from the chain alone, with its key. */
const keys = {
  events: 'position',
  lobbies: 'id',
  invitees: 'lobby_id, address',
  contributions: 'position',
  participants: 'lobby_id, index',
  steps: 'position',
  randomness_requests: 'position',
  settlements: 'position',
  claims: 'position',
  refunds: 'position',
  results: 'lobby_id, address',
  player_totals: 'address, token',
  standings: 'starts_at, period, token, game, address',
  daily_totals: 'game, day, token',
  listings: 'position',
  fee_withdrawals: 'position',
  games: 'address',
  tokens: 'address',
  observations: 'lobby_id',
  waits: 'lobby_id, index',
  claim_quotes: 'lobby_id, claim_id',
  tournaments: 'id',
  tournament_entrants: 'tournament_id, entry',
  tournament_matches: 'tournament_id, round, index',
  tournament_lobbies: 'lobby_id',
  profiles: 'id',
  profile_changes: 'position',
  tournament_replays: 'tournament_id',
  replays: 'lobby_id',
  replay_divergences: 'position, kind',
}

/** Those that stay empty until a tournament is played. */
export const tournamentTables = Object.keys(keys).filter((table) => /^(tournament|profile)/.test(table))

export async function readTables({ db }) {
  const tables = {}
  for (const [table, key] of Object.entries(keys)) {
    tables[table] = (await sql.raw(`select * from ${table} order by ${key}`).execute(db)).rows
  }
  return tables
}

/** Puts a database back as its migrations left it, which is far quicker than starting another. */
export async function emptyTables({ db }) {
  await sql
    .raw(`truncate chain, cursors, leases, agenda, tournament_agenda, duties, stuck_lobbies, runs, run_events, deals, reveals, deck_keys, ${Object.keys(keys)} cascade;
      insert into cursors (name) values ('projection'), ('replay');
      drop schema if exists squid_processor cascade`)
    .execute(db)
}

/** Gives the tables that a sync from nothing, with no fault, makes of a chain as it is now. */
export async function createReference() {
  const database = await createTestDatabase()
  return {
    stop: database.stop,
    async tablesOf(chain) {
      await emptyTables(database)
      const roles = await startRoles(chain, database)
      await caughtUp(chain, database).finally(roles.stop)
      return readTables(database)
    },
  }
}
