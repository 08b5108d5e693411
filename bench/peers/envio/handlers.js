import { indexer } from 'envio'
import { eventNames, foldEvent, needsLobby } from '../foldEvent.js'

const DIGEST_LENGTH = 2 + 2 * 24

// The transaction's hash and the block's number are in the log, so this selection fetches nothing else.
const fields = { block: [], transaction: ['hash'] }

const accountId = (lobbyId, address) => `${address}-${lobbyId}`

function store(context, rows) {
  const { lobby, invitees, contribution, participant, step, randomnessRequest, settlement, claim, refund } = rows
  const { listing, feeWithdrawal } = rows
  if (lobby) context.Lobbies.set(lobby)
  for (const row of invitees ?? []) context.Invitees.set({ id: accountId(row.lobbyId, row.address), ...row })
  if (contribution) context.Contributions.set({ id: contribution.position, ...contribution })
  if (participant) context.Participants.set({ id: accountId(participant.lobbyId, participant.address), ...participant })
  if (step) context.Steps.set({ id: step.position, ...step })
  if (randomnessRequest) context.Randomness_requests.set({ id: randomnessRequest.position, ...randomnessRequest })
  if (settlement) context.Settlements.set({ id: settlement.lobbyId, ...settlement })
  if (claim) context.Claims.set({ id: claim.position, ...claim })
  if (refund) context.Refunds.set({ id: refund.position, ...refund })
  if (listing) context.Listings.set({ id: listing.position, ...listing })
  if (feeWithdrawal) context.Fee_withdrawals.set({ id: feeWithdrawal.position, ...feeWithdrawal })
}

for (const name of eventNames) {
  indexer.onEvent({ contract: 'Hub', event: name, fields }, async ({ event, context }) => {
    const args = event.params
    const lobby = needsLobby({ name, args }) ? await context.Lobbies.get(args.lobbyId) : undefined
    const refunded =
      name === 'RefundClaimed' && (await context.Participants.get(accountId(args.lobbyId, args.participant)))
    // Envio runs each handler twice. The first pass only batches the reads above.
    if (context.isPreload) return

    // Envio pads a `bytes24` to a whole word.
    args.digest = args.digest.slice(0, DIGEST_LENGTH)
    const blockNumber = BigInt(event.block.number)
    const rows = foldEvent(lobby, { name, args, blockNumber, transactionHash: event.transaction.hash })
    if (refunded) rows.participant = { ...refunded, position: rows.refund.position, refunded: true }
    store(context, rows)
  })
}
