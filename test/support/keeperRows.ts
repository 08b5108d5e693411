// The keeper's record, as its views find it.

export const secondsAgo = (seconds) => new Date(Date.now() - seconds * 1000)

export function addKeeper(db, change = {}) {
  const row = { seenAt: new Date(), dayBudget: 10n ** 18n, lowBalance: 10n ** 16n, ...change }
  return db.insertInto('keeper').values(row).execute()
}

export function addKeys(db, ...changes) {
  const rows = changes.map((change) => ({ nextNonce: 0, seenAt: new Date(), ...change }))
  return db.insertInto('keeperKeys').values(rows).execute()
}

export function addQueues(db, moves = {}, payments = {}) {
  const idle = { waiting: 0, active: 0, failed: 0, paused: false, countedAt: new Date() }
  const rows = Object.entries({ moves, payments }).map(([name, change]) => ({ name, ...idle, ...change }))
  return db.insertInto('keeperQueues').values(rows).execute()
}

export function addTransactions(db, ...changes) {
  const pending = { status: 'PENDING', calls: '[]', isPayment: true, gas: 50_000n, reserved: 1n }
  const rows = changes.map((change, nonce) => ({ ...pending, nonce, ...change }))
  return db.insertInto('keeperTransactions').values(rows).execute()
}

/** Each cost by how many hours ago it was spent. */
export function addSpend(db, costs) {
  const game = `0x${'00'.repeat(20)}`
  const rows = Object.entries(costs).map(([hours, cost]) => ({
    hour: secondsAgo(hours * 3600),
    game,
    purse: 'MOVES',
    cost,
  }))
  return db.insertInto('gasSpend').values(rows).execute()
}

/** Their ids are `d0`, `d1` and so on. */
export function addDuties(db, ...changes) {
  const due = { lobbyId: 1n, lane: 'PAYMENT', kind: 'refund', status: 'DUE', attempts: 0, gasUsed: 0n }
  const rows = changes.map((change, i) => ({ id: `d${i}`, ...due, updatedAt: new Date(), ...change }))
  return db.insertInto('duties').values(rows).execute()
}
