import type { HubEvent, Stamp } from '../log/hubEvents.js'

type Named<Name> = Omit<Extract<HubEvent, { name: Name }>, keyof Stamp>

/** One of our events without its stamp, of which only the fields named here must be given. */
type Needs<Name extends HubEvent['name'], Field extends string> = Pick<
  Named<Name>,
  ('name' | 'lobbyId' | Field) & keyof Named<Name>
> &
  Partial<Named<Name>>

/**
 * What an adapter makes of a log. Running totals, such as `step` and `cumulativePot`, are worked out if they are left
 * out, and checked if they are given. Data that is left out is empty.
 */
export type AdaptedEvent =
  | Needs<'LobbyOpened', 'game' | 'token' | 'opener' | 'feeBps' | 'config'>
  | Needs<'Contributed', 'participant' | 'amount'>
  | Needs<'ActionCommitted', 'actor' | 'actionData' | 'phase'>
  | Needs<'RandomnessRequested', 'requestId'>
  | Needs<'RandomnessFulfilled', 'randomness' | 'phase'>
  | Needs<'LobbyResolved', never>
  | Needs<'PayoutDeferred', 'winner' | 'amount'>
  | Needs<'PayoutClaimed', 'winner'>
  | Needs<'WinningsClaimed', 'claimId' | 'recipient' | 'amount'>
  | Needs<'LobbyCancelled', 'actor'>
  | Needs<'RefundClaimed', 'participant'>
  | Needs<'GameSet', 'game' | 'allowed'>
  | Needs<'TokenSet', 'token' | 'allowed'>
  | Needs<'FeesWithdrawn', 'token' | 'party' | 'to' | 'amount'>
