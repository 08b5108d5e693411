import { encodeFunctionData, type Hex, zeroAddress } from 'viem'
import { tournamentsAbi as abi, isLive } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import type { Call, Resolvers, TournamentAction } from '../generated/resolvers.js'
import { refusal } from '../refusal.js'
import { inFinalBlock } from '../viewer/finality.js'
import { entrantOf } from './bracketResolvers.js'
import type { Profile, TournamentLobby, TournamentMatch, TournamentViewer } from './sources.js'
import { tournamentLoaders } from './tournamentLoaders.js'

async function isBefore(time: bigint, { syncStatus, noteDeadline }: Context): Promise<boolean> {
  if (((await syncStatus())?.chainTime ?? 0n) >= time) return false
  noteDeadline(time)
  return true
}

async function toTournaments(data: Hex, { syncStatus }: Context): Promise<Call | null> {
  const to = (await syncStatus())?.tournaments
  return to ? { to, data } : null
}

function profileOf({ tournament, address }: TournamentViewer, context: Context): Promise<Profile | null> {
  return tournamentLoaders(context).profileOf.load({ address, game: tournament.game })
}

/** An entrant's profile is in escrow, so nobody joins twice. */
async function canJoin(viewer: TournamentViewer, context: Context): Promise<boolean> {
  const { status, playerCount, size, closesAt } = viewer.tournament
  if (status !== 'OPEN' || playerCount >= size) return false
  return ((await profileOf(viewer, context))?.heldBy ?? null) === null && isBefore(closesAt, context)
}

async function matchOf({ tournament, address }: TournamentViewer, context: Context): Promise<TournamentMatch | null> {
  if (tournament.status !== 'PLAYING') return null
  const matches = await tournamentLoaders(context).matches(tournament.id)
  return matches.find(({ isDecided, first, second }) => !isDecided && (first === address || second === address)) ?? null
}

/** What the lobby of its match asks of it, if anything. */
async function turnOf(
  viewer: TournamentViewer,
  context: Context,
): Promise<{ action: 'ENTER_MATCH' | 'PLAY'; attempt: TournamentLobby } | undefined> {
  const lobbyId = (await matchOf(viewer, context))?.lobbyId ?? null
  if (lobbyId === null) return undefined
  const loaders = tournamentLoaders(context)
  const [attempt, lobby, enteredAt] = await Promise.all([
    loaders.attemptIn(lobbyId),
    context.loaders.lobby.load(lobbyId),
    loaders.enteredAt.load({ lobbyId, address: viewer.address }),
  ])
  if (!attempt || !lobby || !isLive(lobby.phase)) return undefined
  if (enteredAt !== null) return enteredAt <= attempt.enterBy ? { action: 'PLAY', attempt } : undefined
  return (await isBefore(attempt.enterBy + 1n, context)) ? { action: 'ENTER_MATCH', attempt } : undefined
}

async function attemptToEnter(viewer: TournamentViewer, context: Context): Promise<TournamentLobby | undefined> {
  const turn = await turnOf(viewer, context)
  return turn?.action === 'ENTER_MATCH' ? turn.attempt : undefined
}

async function owedTo({ tournament, address }: TournamentViewer, context: Context): Promise<bigint> {
  const entrant = await entrantOf(tournament.id, address, context)
  return entrant?.paidTo === null ? entrant.award : 0n
}

async function actionOf(viewer: TournamentViewer, context: Context): Promise<TournamentAction> {
  const { tournament, address } = viewer
  const entrant = await entrantOf(tournament.id, address, context)
  if (!entrant) return (await canJoin(viewer, context)) ? 'JOIN' : 'NONE'
  if (tournament.endedAt !== null) return (await owedTo(viewer, context)) > 0n ? 'COLLECT' : 'NONE'
  if (entrant.outInRound !== null) return 'NONE'
  return (await turnOf(viewer, context))?.action ?? 'WAIT'
}

export const tournamentViewerResolvers: Resolvers = {
  TournamentViewer: {
    action: (viewer, _args, context) => actionOf(viewer, context),
    entrant: ({ tournament, address }, _args, context) => entrantOf(tournament.id, address, context),
    profile: (viewer, _args, context) => profileOf(viewer, context),
    canJoin: (viewer, _args, context) => canJoin(viewer, context),
    match: (viewer, _args, context) => matchOf(viewer, context),
    enterBy: async (viewer, _args, context) => (await attemptToEnter(viewer, context))?.enterBy ?? null,
    collectable: (viewer, _args, context) => owedTo(viewer, context),
    final: ({ tournament }, args, context) => inFinalBlock(tournament, args, context),

    async lobby(viewer, _args, context) {
      const lobbyId = (await matchOf(viewer, context))?.lobbyId ?? null
      return lobbyId === null ? null : context.loaders.lobby.load(lobbyId)
    },

    async joinCall(viewer, _args, context) {
      if (!(await canJoin(viewer, context))) return null
      return toTournaments(encodeFunctionData({ abi, functionName: 'join', args: [viewer.tournament.id] }), context)
    },

    async enterCall(viewer, _args, context) {
      const [attempt, status] = await Promise.all([attemptToEnter(viewer, context), context.syncStatus()])
      const data = attempt && context.calls.enter?.(attempt.lobbyId, viewer.tournament.matchStake)
      return data && status ? { to: status.hub, data } : null
    },

    async collectCall(viewer, { to }, context) {
      if (to && [zeroAddress, (await context.syncStatus())?.tournaments].includes(to)) {
        throw refusal('BAD_USER_INPUT', `\`to\` is ${to}, which Tournaments refuses to pay. Give another account.`)
      }
      if ((await owedTo(viewer, context)) === 0n) return null
      const args = [viewer.tournament.id, to ?? viewer.address] as const
      return toTournaments(encodeFunctionData({ abi, functionName: to ? 'collectTo' : 'pay', args }), context)
    },

    async sendHomeCall({ tournament, address }, _args, context) {
      const entrant = await entrantOf(tournament.id, address, context)
      if (!entrant || entrant.isHome || (entrant.outInRound === null && tournament.endedAt === null)) return null
      return toTournaments(
        encodeFunctionData({ abi, functionName: 'sendHome', args: [tournament.id, address] }),
        context,
      )
    },
  },
}
