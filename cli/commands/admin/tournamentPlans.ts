import { type Address, encodeFunctionData } from 'viem'
import { viewAt } from '../../../chain/callView.js'
import { tournamentsOfDraw } from '../../../chain/tournamentsOfDraw.js'
import { tournamentParts, tournamentsCode } from '../../../devnet/tournamentsCode.js'
import { tournamentsAbi } from '../../../engine/index.js'
import { SetupError } from '../../../engine/setupError.js'
import type { AdminFlags } from './adminFlags.js'
import { askView } from './askView.js'
import { deployOnce } from './deployOnce.js'
import type { Hub } from './findHub.js'
import { setGame } from './listingPlans.js'
import { ownerOf, type Plan } from './plan.js'
import { type Listings, readListings } from './readListings.js'

export type FoundTournaments = { address: Address; draw: Address; isCreationOpen: boolean }

/** Those of the first draw that was ever listed, as the indexer follows no others. */
export async function findTournaments(
  { rpc, hub, context }: Hub,
  games: Listings['games'],
): Promise<FoundTournaments | undefined> {
  const ignored = context.settings.IGNORED_TOURNAMENTS
  for (const { address: draw } of games) {
    const address = await tournamentsOfDraw(viewAt(rpc, 'latest'), draw, { hub, ignored })
    if (!address) continue
    const isCreationOpen = (await askView(rpc, { address, abi: tournamentsAbi }, 'isCreationOpen')) === true
    return { address, draw, isCreationOpen }
  }
  return undefined
}

export async function requireTournaments(hub: Hub, games: Listings['games']): Promise<FoundTournaments> {
  const found = await findTournaments(hub, games)
  if (!found) throw new SetupError(`The hub ${hub.hub} has no tournaments. Run \`potkeeper admin add-tournaments\`.`)
  return found
}

/** A hub that has them keeps them, and has their draw listed again if it was delisted. */
export async function addTournaments(hub: Hub, flags: AdminFlags): Promise<Plan> {
  const found = await findTournaments(hub, (await readListings(hub)).games)
  const name = 'the tournaments'
  const address = found?.address ?? (await deployOnce(hub, { name, code: tournamentsCode(hub.hub) }, flags))
  const { calls } = await setGame(hub, { address: found?.draw ?? tournamentParts(address).draw, allowed: true })
  return { outcome: `the hub has tournaments, at ${address}`, calls, address }
}

export async function setCreationOpen(hub: Hub, { isOpen }: { isOpen: boolean }): Promise<Plan> {
  const { address, isCreationOpen } = await requireTournaments(hub, (await readListings(hub)).games)
  const who = isOpen ? 'anyone' : "only the hub's owner"
  const data = encodeFunctionData({ abi: tournamentsAbi, functionName: 'setCreationOpen', args: [isOpen] })
  const call = { action: `let ${who} create a tournament`, sender: ownerOf(hub), to: address, data }
  return { outcome: `${who} may create a tournament`, calls: isOpen === isCreationOpen ? [] : [call] }
}
