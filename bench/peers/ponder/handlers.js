import { ponder } from 'ponder:registry'
import schema from 'ponder:schema'
import { eventNames, foldEvent, needsLobby } from '../foldEvent.js'

// Only the store API is used, never raw SQL, so Ponder keeps the rows in memory and writes them in bulk.

const appended = Object.entries({
  contribution: schema.contributions,
  step: schema.steps,
  randomnessRequest: schema.randomnessRequests,
  settlement: schema.settlements,
  claim: schema.claims,
  refund: schema.refunds,
  listing: schema.listings,
  feeWithdrawal: schema.feeWithdrawals,
})

/** Ponder checks and copies each column of an update, so it gets only those that changed. */
function changes(before, after) {
  const changed = {}
  for (const field in after) if (after[field] !== before[field]) changed[field] = after[field]
  return changed
}

async function store(db, rows) {
  const { invitees, participant, refund } = rows
  for (const [name, table] of appended) if (rows[name]) await db.insert(table).values(rows[name])
  if (invitees?.length) await db.insert(schema.invitees).values(invitees)
  if (participant) {
    const { position, totalStake, contributionCount } = participant
    await db
      .insert(schema.participants)
      .values(participant)
      .onConflictDoUpdate({ position, totalStake, contributionCount })
  }
  if (refund) {
    const key = { address: refund.participant, lobbyId: refund.lobbyId }
    await db.update(schema.participants, key).set({ position: refund.position, refunded: true })
  }
}

for (const name of eventNames) {
  ponder.on(`Hub:${name}`, async ({ event, context: { db } }) => {
    const { args } = event
    const decoded = { name, args, blockNumber: event.block.number, transactionHash: event.transaction.hash }
    let rows
    if (needsLobby(decoded)) {
      await db.update(schema.lobbies, { id: args.lobbyId }).set((lobby) => {
        const before = { ...lobby }
        rows = foldEvent(before, decoded)
        return changes(before, rows.lobby)
      })
    } else {
      rows = foldEvent(undefined, decoded)
      if (rows.lobby) await db.insert(schema.lobbies).values(rows.lobby)
    }
    await store(db, rows)
  })
}
