import { zeroAddress } from 'viem'
import type { LogEntry } from '../log/hubEvents.js'
import type { GovernanceRows } from './rows.js'

/** The rows of an event that is about no lobby. Most such events have none. */
export function foldGovernance({ event, position, blockNumber, transactionHash }: LogEntry): GovernanceRows {
  switch (event.name) {
    case 'GameSet': {
      const developer = event.developer === zeroAddress ? null : event.developer
      return { listing: { position, kind: 'GAME', address: event.game, allowed: event.allowed, developer } }
    }
    case 'TokenSet':
      return { listing: { position, kind: 'TOKEN', address: event.token, allowed: event.allowed, developer: null } }
    case 'FeesWithdrawn': {
      const { token, party, to: recipient, amount, timestamp: withdrawnAt } = event
      return { feeWithdrawal: { position, blockNumber, transactionHash, token, party, recipient, amount, withdrawnAt } }
    }
    default:
      return {}
  }
}
