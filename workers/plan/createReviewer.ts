import { zeroAddress } from 'viem'
import type { View } from '../../chain/callView.js'
import type { WarnOnce } from '../createWarnOnce.js'
import type { Duty } from '../duty.js'
import { findUnclaimable } from '../stuck/findUnclaimable.js'
import type { Stuck } from '../stuck/storeStuck.js'
import type { ChainTime } from './chainTime.js'
import { countSkips } from './countSkips.js'
import { createSkipCounter } from './createSkipCounter.js'
import { type LiveLobby, type LiveLobbyLoader, loadLiveLobbies } from './loadLiveLobbies.js'
import { type Moves, planMoves } from './planMoves.js'
import { planPayments } from './planPayments.js'

export type Reviewer = LiveLobbyLoader & { view: View; logsState: boolean; warnOnce: WarnOnce; isDry?: boolean }

/** What some lobbies need now. */
export type Review = {
  /** All their moves that are due, and their next payments. */
  duties: Duty[]
  /** When to look again at those that may need more with no event. */
  nextAt: Map<bigint, bigint>
  stuck: Stuck[]
}

/** Returns what works out the duties of some lobbies. It only reads. */
export function createReviewer(reviewer: Reviewer): (lobbyIds: readonly bigint[], time: ChainTime) => Promise<Review> {
  const skipsIn = createSkipCounter((lobby, players) => countSkips(reviewer, lobby, players), reviewer.warnOnce)

  async function movesOf(live: LiveLobby, time: ChainTime): Promise<Moves> {
    // The count matters only between a wait's two deadlines.
    const players = (live.waits ?? [])
      .filter(
        ({ actor, dueAt, forfeitAt }) =>
          actor !== zeroAddress && dueAt > 0n && dueAt < time.next && forfeitAt >= time.head,
      )
      .map(({ actor }) => actor)
    if (players.length === 0) return planMoves(live, time, undefined)
    const skips = await skipsIn(live.lobby, players)
    return { ...planMoves(live, time, skips), ...(!skips && { nextAt: time.next }) }
  }

  return async (lobbyIds, time) => {
    const lobbies = await loadLiveLobbies(reviewer, lobbyIds)
    const review: Review = { duties: [], nextAt: new Map(), stuck: [] }
    const planned = await Promise.all(lobbies.map(async (live) => ({ ...live.lobby, ...(await movesOf(live, time)) })))
    for (const { id: lobbyId, stateDigest, duties, nextAt, noWayOn } of planned) {
      review.duties.push(...duties)
      if (nextAt !== undefined) review.nextAt.set(lobbyId, nextAt)
      if (noWayOn) review.stuck.push({ lobbyId, stateDigest, kind: 'NO_WAY_ON', reason: noWayOn })
    }

    const live = new Set(planned.map(({ id }) => id))
    const ended = lobbyIds.filter((id) => !live.has(id))
    if (ended.length === 0) return review
    const payments = await planPayments(reviewer, ended)
    for (const lobbyId of payments.crowded) review.nextAt.set(lobbyId, time.next + 1n)
    const stuck = [...review.stuck, ...(await findUnclaimable(reviewer.db, ended))]
    return { ...review, duties: [...review.duties, ...payments.duties], stuck }
  }
}
