import { type Contestant, type TableName, tableNames } from '../sync/contestant.js'

// Potkeeper's read models, from which each peer makes a schema of its own kind.

export type ColumnType = 'bigint' | 'integer' | 'numeric' | 'boolean' | 'text' | 'text[]'
export type Column = { field: string; type: ColumnType; nullable: boolean }
export type ReadModel = { columns: Column[]; key: string[]; indexes: string[][] }

/** Fields are named as the fold names them, and one that may be null ends in `?`. */
function model(fields: Partial<Record<ColumnType, string>>, key: string, ...indexes: string[]): ReadModel {
  const columns = Object.entries(fields).flatMap(([type, names]) =>
    names
      .split(' ')
      .map((name) => ({ field: name.replace('?', ''), type: type as ColumnType, nullable: name.endsWith('?') })),
  )
  return { columns, key: key.split(' '), indexes: indexes.map((index) => index.split(' ')) }
}

/** `lobbies` also has a partial index, on `(phase, id) where held > 0`, which a peer adds if it can. */
export const readModels: Record<TableName, ReadModel> = {
  lobbies: model(
    {
      bigint: 'id position blockNumber openedBlock openedAt changedAt',
      integer: 'step participantCount contributionCount feeBps',
      boolean: 'inviteOnly',
      numeric: 'pot held',
      text: 'phase mode game token opener operator provider key stateDigest config gameState',
    },
    'id',
    'position',
    'phase id',
    'game id',
    'token id',
    'opener id',
  ),
  invitees: model({ bigint: 'lobbyId', text: 'address' }, 'lobbyId address'),
  contributions: model(
    {
      bigint: 'lobbyId position blockNumber contributedAt',
      integer: 'contributionId',
      numeric: 'amount cumulativePot',
      text: 'participant positionId transactionHash',
    },
    'lobbyId contributionId',
  ),
  // The key and the unique index trade places, because a refund finds its participant by address.
  participants: model(
    {
      bigint: 'lobbyId position',
      integer: 'index contributionCount',
      boolean: 'refunded',
      numeric: 'totalStake',
      text: 'address',
    },
    'address lobbyId',
    'lobbyId index',
  ),
  steps: model(
    {
      bigint: 'lobbyId position blockNumber timestamp',
      integer: 'step',
      text: 'kind phase actor? livenessAction? data gameState transactionHash',
      'text[]': 'recipients',
    },
    'lobbyId step',
  ),
  randomness_requests: model(
    {
      bigint: 'lobbyId position blockNumber requestedAt',
      integer: 'step',
      numeric: 'requestId',
      text: 'transactionHash',
    },
    'lobbyId step',
  ),
  settlements: model(
    {
      bigint: 'lobbyId position blockNumber resolvedAt',
      numeric: 'fee distributable developerFee reserveFee operatorFee teamFee',
      text: 'mode winner? developer reserve operator team transactionHash',
    },
    'lobbyId',
  ),
  claims: model(
    { bigint: 'lobbyId position blockNumber claimedAt', numeric: 'amount', text: 'claimId? recipient transactionHash' },
    'lobbyId position',
    'lobbyId claimId',
  ),
  refunds: model(
    { bigint: 'lobbyId position blockNumber refundedAt', numeric: 'amount', text: 'participant transactionHash' },
    'lobbyId position',
  ),
  listings: model(
    { bigint: 'position', boolean: 'allowed', text: 'kind address developer?' },
    'position',
    'kind address position',
  ),
  fee_withdrawals: model(
    { bigint: 'position blockNumber withdrawnAt', numeric: 'amount', text: 'token party recipient transactionHash' },
    'position',
  ),
}

/** Each peer names its columns in snake case, so it only has to say what it calls each table. */
export function selectFrom(nameOf: (table: TableName) => string): Contestant['tables'] {
  return Object.fromEntries(
    tableNames.map((table) => [table, `select * from ${nameOf(table)}`]),
  ) as Contestant['tables']
}
