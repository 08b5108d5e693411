import { readFileSync } from 'node:fs'
import { assertEnumType, assertInputObjectType, buildSchema } from 'graphql'
import { DAY, type History, STAKE } from './deriveHistory.js'

/** A list, with the fields to read of each item. `owner` is the field that it is inside, if it is not at the root. */
export type ListCase = {
  name: string
  field: string
  args: string
  fields: string
  owner?: string
  mayBeEmpty?: boolean
}

const NOBODY = `"0x${'ee'.repeat(20)}"`
const lobbyFields = 'id phase pot'
const plantedTournament = 'case when id % 40 = 0 then id / 100 end'

/** Rows that only a keeper or a faulty engine would write. Lobby 100 has the same ones at any size. */
export const plantReportsSql = `
  insert into stuck_lobbies (lobby_id, kind, reason, state_digest)
    select id, 'NO_WAY_ON', 'Planted.', state_digest from lobbies where held > 0 and id % 40 = 2;
  insert into duties (id, lobby_id, tournament_id, kind, status, attempts, gas_used, updated_at, closed_at)
    select 'planted:' || id, id, ${plantedTournament}, case when id % 9 = 0 then 'refund' else 'start' end,
      case when id % 31 = 0 then 'DUE' else 'DONE' end, 1, 0, now(), case when id % 31 <> 0 then now() end
    from lobbies order by id;
  insert into replay_divergences (
    position, lobby_id, seq, block_number, step, kind, event, engine_value, chain_value, diff, transaction_hash, resolved_at,
    tournament_id
  )
    select position, id, position - 1, block_number, step, case when id % 3 = 0 then 'PHASE' else 'STATE' end,
      'ActionCommitted', '1', '2', '[]', state_digest, case when id % 7 = 0 then now() end, ${plantedTournament}
    from lobbies where id % 4 = 0;
  analyze`

/** For each filter, values that something meets. */
function filterValues({ marks, clock }: History): Record<string, Record<string, string[]>> {
  const [player, game] = [`"${marks.player}"`, `"${marks.rareGame}"`]
  const middle = `"${clock.start + clock.seconds / 2}"`
  const owners = { lobbyId: ['"100"'], tournamentId: ['"1"'] }
  return {
    LobbyFilter: {
      phase: ['WAITING_FOR_PLAYERS', 'RESOLVED'],
      phases: ['[WAITING_FOR_PLAYERS, WAITING_PLAYER_ACTION]'],
      game: [game],
      token: [`"${marks.rareToken}"`],
      opener: [player],
      participant: [player],
      invitee: [player],
      joinableBy: [NOBODY],
      stuck: ['true', 'false'],
      key: [`"${marks.key}"`],
      minPot: [`"${STAKE * 190n}"`],
      maxPot: [`"${STAKE * 10n}"`],
      openedFrom: [middle],
      openedTo: [middle],
    },
    DutyFilter: { ...owners, status: ['DUE'], kind: ['"refund"'], isOpen: ['true', 'false'] },
    ReplayDivergenceFilter: { ...owners, kind: ['PHASE'], game: [game], resolved: ['true', 'false'] },
  }
}

/** A filter that nothing meets reads the whole table, unless an index says so. */
const unmet = ({ clock }: History): string[] => [
  ...['game', 'token', 'opener', 'participant', 'invitee'].map((name) => `${name}: ${NOBODY}`),
  `key: "0x${'ee'.repeat(32)}"`,
  `minPot: "${STAKE * 1000n}"`,
  'maxPot: "1"',
  `openedFrom: "${clock.start + clock.seconds + DAY}"`,
  `openedTo: "${clock.start - DAY}"`,
]

const filtered = {
  LobbyFilter: { field: 'lobbies', fields: lobbyFields },
  DutyFilter: { field: 'duties', fields: 'id status' },
  ReplayDivergenceFilter: { field: 'replayDivergences', fields: 'lobbyId kind' },
}

const shortened = (args: string): string =>
  args
    .replace(/(0x\w{4})\w+/g, '$1…')
    .replace(/0{18}"/, 'e18"')
    .replaceAll('"', '')

function listCase(field: string, args: string, fields: string, owner?: string): ListCase {
  return { name: `${owner ? 'player.' : ''}${field}${args && `(${shortened(args)})`}`, field, args, fields, owner }
}

/**
 * Every order and filter of schema.graphql, and the players' lists. Throws for a filter that has no value here.
 * `mover` is an account that some lobby waits for.
 */
export function scaleCases(history: History, mover: string): ListCase[] {
  const schema = buildSchema(readFileSync('schema.graphql', 'utf8'))
  const valuesOf = (name: string): string[] =>
    assertEnumType(schema.getType(name))
      .getValues()
      .map(({ name }) => name)
  const { marks, clock } = history
  const values = filterValues(history)
  const filters = Object.entries(filtered).flatMap(([type, { field, fields }]) =>
    Object.keys(assertInputObjectType(schema.getType(type)).getFields()).flatMap((name) => {
      const given = values[type]?.[name]
      if (!given) throw new Error(`bench/api/scaleCases.ts has no value for ${type}.${name}.`)
      return given.map((value) => listCase(field, `where: { ${name}: ${value} }`, fields))
    }),
  )
  const player = `player(address: "${marks.player}")`
  const board = (args: string): ListCase =>
    listCase('leaderboard', `token: "${marks.token}", ${args}`, 'rank net wins final player { address }')
  const days = (args: string): ListCase => listCase('dailyTotals', args, 'day volume fees final')
  return [
    ...valuesOf('LobbyOrder').map((order) => listCase('lobbies', `orderBy: ${order}`, lobbyFields)),
    ...filters,
    ...unmet(history).map((where) => ({
      ...listCase('lobbies', `where: { ${where} }`, lobbyFields),
      mayBeEmpty: true,
    })),
    { ...listCase('replayDivergences', 'where: { kind: FOLD }', 'lobbyId kind'), mayBeEmpty: true },
    listCase('lobbies', '', lobbyFields, player),
    listCase('waitingLobbies', '', lobbyFields, `player(address: "${mover}")`),
    listCase('totals', '', 'played wins net atStake collectable final', player),
    { ...listCase('collectables', '', 'kind amount', player), mayBeEmpty: true },
    ...valuesOf('StandingOrder').map((order) => board(`orderBy: ${order}`)),
    ...valuesOf('Period')
      .filter((period) => period !== 'ALL_TIME')
      .map((period) => board(`period: ${period}, at: "${clock.start + clock.seconds / 2}"`)),
    board(`game: "${marks.rareGame}"`),
    days(''),
    days(`token: "${marks.rareToken}"`),
    days(`game: "${marks.rareGame}"`),
  ]
}
