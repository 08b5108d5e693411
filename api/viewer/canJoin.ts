import type { Context } from '../createContext.js'
import { ofMatch, unlessEngineFails } from '../engines/askAboutLobby.js'
import { engineOf } from '../engines/engineOf.js'
import { shapes } from '../engines/shapes.js'
import { accountOf } from './loadAccounts.js'
import type { Viewer } from './sources.js'

/** The game's part of `canJoin`. Without an engine, nothing is known against the entry. */
export async function gameTakesEntry({ lobby, address }: Viewer, context: Context): Promise<boolean> {
  if (!(await engineOf(lobby.game, context))) return true
  const verdict = ofMatch(
    lobby,
    context,
    shapes.flag,
    (engine, match) => engine.enter(match, { entrant: address, stake: engine.entryStake(match.config), data: '0x' }).ok,
    // A chain that is idle has an old head, and a window may have closed since.
    { inNextBlock: true },
  )
  return (await unlessEngineFails(verdict)) ?? false
}

/** The hub checks listings only as a lobby opens, so they do not count here. */
export async function canJoin(viewer: Viewer, context: Context): Promise<boolean> {
  if (viewer.lobby.phase !== 'WAITING_FOR_PLAYERS') return false
  if (viewer.lobby.inviteOnly && !(await accountOf(viewer, context)).isInvited) return false
  return gameTakesEntry(viewer, context)
}
