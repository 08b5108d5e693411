import { index, onchainTable, primaryKey, sql, uniqueIndex } from 'ponder'
import { readModels } from '../readModels.js'

const builders = {
  bigint: (t) => t.int8({ mode: 'bigint' }),
  integer: (t) => t.integer(),
  numeric: (t) => t.bigint(),
  boolean: (t) => t.boolean(),
  text: (t) => t.text(),
  'text[]': (t) => t.text().array(),
}

/** The same keys and indexes as Potkeeper's. Ponder builds the indexes once it has caught up. */
function table(name) {
  const { columns, key, indexes } = readModels[name]
  const column = (t, { type, nullable }) => (nullable ? builders[type](t) : builders[type](t).notNull())
  return onchainTable(
    name,
    (t) => Object.fromEntries(columns.map((one) => [one.field, column(t, one)])),
    (row) => {
      const pick = (fields) => fields.map((field) => row[field])
      const kind = name === 'participants' ? uniqueIndex : index
      return {
        key: primaryKey({ columns: pick(key) }),
        ...Object.fromEntries(indexes.map((fields) => [fields.join('_'), kind().on(...pick(fields))])),
        ...(name === 'lobbies' && { holding: index('lobbies_holding').on(row.phase, row.id).where(sql`held > 0`) }),
      }
    },
  )
}

export const lobbies = table('lobbies')
export const invitees = table('invitees')
export const contributions = table('contributions')
export const participants = table('participants')
export const steps = table('steps')
export const randomnessRequests = table('randomness_requests')
export const settlements = table('settlements')
export const claims = table('claims')
export const refunds = table('refunds')
export const listings = table('listings')
export const feeWithdrawals = table('fee_withdrawals')
