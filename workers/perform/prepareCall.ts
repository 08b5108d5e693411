import type { Address, Hex } from 'viem'
import type { HubAccess } from '../../chain/hubAccess.js'
import type { Db } from '../../db/connect.js'
import { encodeLivenessAction } from '../../engine/index.js'
import { type Action, isOfTournament } from '../duty.js'
import { encodeTournamentAction } from '../tournaments/tournamentAction.js'
import type { RandomnessCaller } from './createRandomnessCaller.js'
import { readSettlement } from './readSettlement.js'

export type CallMaker = { db: Db; hub: Address; access: HubAccess; randomness: RandomnessCaller }

export type HubCall = { to: Address; data: Hex }

/** Why this keeper cannot make a call. `isAnothers`: it is someone else's to make, so the duty has not failed. */
export type NoCall = { reason: string; isAnothers?: true }

/** An action as a call, or why this keeper cannot make it. */
export async function prepareCall(maker: CallMaker, lobbyId: bigint, action: Action): Promise<HubCall | NoCall> {
  if (isOfTournament(action)) return { to: action.contract, data: encodeTournamentAction(action) }
  const { calls } = maker.access
  const toHub = (data: Hex | undefined): HubCall | NoCall =>
    data ? { to: maker.hub, data } : { reason: `The hub's adapter has no call for a ${action.kind}` }

  switch (action.kind) {
    case 'forfeit':
      return toHub(calls.act?.(lobbyId, encodeLivenessAction('FORFEIT', action.player)))
    case 'skip':
      return toHub(calls.act?.(lobbyId, encodeLivenessAction('SKIP', action.subject)))
    case 'advance':
      return toHub(calls.act?.(lobbyId, encodeLivenessAction('ADVANCE', action.subject)))
    case 'settle':
      return toHub(calls.act?.(lobbyId, await readSettlement(maker.db, lobbyId, action.seat)))
    case 'start':
    case 'cancel':
    case 'payout':
      return toHub(calls[action.kind]?.(lobbyId))
    case 'claim':
      return toHub(calls.claim?.(lobbyId, action.claimId))
    case 'refund':
      return toHub(calls.refund?.(lobbyId, action.player))
    case 'deliver':
    case 'rearm':
      return maker.randomness[action.kind](action.provider, BigInt(action.requestId))
  }
}
