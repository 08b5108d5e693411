import type { LobbyResolvers } from '../generated/resolvers.js'
import * as lists from '../lists/lobbyLists.js'
import { createLobbyPager } from '../paging/createPager.js'
import { lobbyPage } from '../paging/memoryConnection.js'
import { perRequest } from '../perRequest.js'
import { isUsable, observationOf } from '../viewer/lobbyState.js'
import { pastQuotes } from '../viewer/pastAnswers.js'

const inviteePager = perRequest(({ db }) => createLobbyPager(db, lists.invitees))
const positionPager = perRequest(({ db }) => createLobbyPager(db, lists.positions))

/** A lobby's lists: from the tables, or from its own rows if it is of the past. */
export const lobbyListResolvers: LobbyResolvers = {
  participants: ({ id, past }, args, { pagers }) =>
    past ? lobbyPage(id, lists.participants, past.participants, args) : pagers.participants(id, args),
  contributions: ({ id, past }, args, { pagers }) =>
    past ? lobbyPage(id, lists.contributions, past.contributions, args) : pagers.contributions(id, args),
  steps: ({ id, past }, args, { pagers }) =>
    past ? lobbyPage(id, lists.steps, past.steps, args) : pagers.steps(id, args),
  randomnessRequests: ({ id, past }, args, { pagers }) =>
    past ? lobbyPage(id, lists.randomnessRequests, past.randomnessRequests, args) : pagers.randomnessRequests(id, args),
  claims: ({ id, past }, args, { pagers }) =>
    past ? lobbyPage(id, lists.claims, past.claims, args) : pagers.claims(id, args),
  refunds: ({ id, past }, args, { pagers }) =>
    past ? lobbyPage(id, lists.refunds, past.refunds, args) : pagers.refunds(id, args),
  duties: ({ id }, args, { pagers }) => pagers.duties(id, args),

  invitees({ id, past, inviteOnly }, args, context) {
    const rows = inviteOnly ? past?.invitees : []
    return rows ? lobbyPage(id, lists.invitees, rows, args) : inviteePager(context)(id, args)
  },

  async positions({ id, past }, args, context) {
    const rows = (await context.syncStatus())?.gaps.includes('positionId') ? [] : past?.positions
    return rows ? lobbyPage(id, lists.positions, rows, args) : positionPager(context)(id, args)
  },

  async claimQuotes(lobby, args, context) {
    if (lobby.mode !== 'CLAIMABLE' || lobby.held === 0n) return lobbyPage(lobby.id, lists.claimQuotes, [], args)
    if (lobby.past) {
      const rows = await pastQuotes(lobby, context)
      return rows && lobbyPage(lobby.id, lists.claimQuotes, rows, args)
    }
    const quotes = context.pagers.claimQuotes(lobby.id, args)
    return isUsable(await observationOf(lobby, context)) ? quotes : null
  },
}
