import { type Address, zeroAddress } from 'viem'
import type { HubGap } from '../adapter/hubGaps.js'
import { splitPot } from '../fee.js'
import type { Ledger } from '../ledger/createLedger.js'
import { entryTotals } from '../ledger/entryTotals.js'
import type { LobbyHeader } from '../ledger/rows.js'
import type { LobbyEvent } from '../log/hubEvents.js'
import { compareFields, type Difference } from './difference.js'

/** A lobby as it was before an event. `recipients` are those of its last step. */
export type Before = { header: LobbyHeader; ledger: Ledger; recipients: readonly Address[] }

/** Redoes the hub's own arithmetic for one event. It needs no engine, so every game gets it. */
export function checkLedger(before: Before, event: LobbyEvent, gaps: readonly HubGap[]): Difference[] {
  const { header, ledger, recipients } = before
  const { pot, held, feeBps } = header
  const isWinnerUnknown = recipients.length === 0 && gaps.includes('recipients')
  switch (event.name) {
    case 'LobbyOpened':
      return []
    case 'Contributed': {
      const expected = entryTotals(header, ledger, event)
      if (gaps.includes('positionId')) expected.positionStake = event.positionStake
      return compareFields('LEDGER', expected, event)
    }
    case 'ActionCommitted':
    case 'RandomnessFulfilled':
      return compareFields('LEDGER', { step: header.step + 1 }, event)
    case 'RandomnessRequested':
      return compareFields('LEDGER', { step: header.step }, event)
    case 'LobbyResolved': {
      const shares = event.feeShares.reduce((sum, share) => sum + share)
      const outcome =
        recipients.length === 1
          ? { mode: 'IMMEDIATE', winner: recipients[0] }
          : { mode: 'CLAIMABLE', winner: zeroAddress }
      return [
        ...compareFields('LEDGER', { ...splitPot(pot, feeBps), shares: event.fee }, { ...event, shares }),
        ...(isWinnerUnknown ? [] : compareFields('SETTLEMENT', outcome, event)),
      ]
    }
    case 'PayoutDeferred':
    case 'PayoutClaimed': {
      const amount = event.name === 'PayoutClaimed' ? held : splitPot(pot, feeBps).distributable
      return compareFields('LEDGER', { winner: isWinnerUnknown ? event.winner : recipients[0], amount }, event)
    }
    case 'WinningsClaimed':
      return compareFields('LEDGER', { remaining: held - event.amount }, event)
    case 'LobbyCancelled':
      return compareFields('LEDGER', { refundable: pot }, event)
    case 'RefundClaimed': {
      const amount = ledger.getParticipantContext(event.participant).totalStake
      return compareFields('LEDGER', { amount, remaining: held - event.amount }, event)
    }
  }
}
