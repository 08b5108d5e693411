import type { Action } from '../duty.js'

const short = (address: string): string => `${address.slice(0, 6)}…${address.slice(-4)}`

/** What was done, for a log line. */
export function describeAction(action: Action): string {
  switch (action.kind) {
    case 'forfeit':
      return `forfeited ${short(action.player)}, who walked away`
    case 'skip':
      return `skipped ${short(action.player)}, whose time was up`
    case 'advance':
      return 'advanced past a deadline'
    case 'settle':
      return `settled the run of ${short(action.player)}`
    case 'start':
      return 'started the match'
    case 'cancel':
      return 'cancelled it, as it could not go on'
    case 'deliver':
      return 'delivered randomness'
    case 'rearm':
      return 'armed an expired request for randomness again'
    case 'claim':
      return `paid winnings to ${short(action.player)}`
    case 'payout':
      return `sent a parked payout to ${short(action.player)}`
    case 'refund':
      return `refunded ${short(action.player)}`
    case 'startTournament':
      return 'closed entry, and asked for the draw'
    case 'seedPlayers':
      return 'seeded the players'
    case 'openMatch':
      return `opened match ${action.index} of round ${action.round}`
    case 'recordResult':
      return `recorded the result of match ${action.index} of round ${action.round}`
    case 'callOff':
      return 'called it off, as it could not go on'
    case 'payPlayer':
      return `paid ${short(action.player)}`
    case 'sendHome':
      return `sent the profile of ${short(action.player)} home`
  }
}
