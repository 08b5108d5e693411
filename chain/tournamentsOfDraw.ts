import { type Address, decodeFunctionResult, encodeFunctionData } from 'viem'
import { pvpRulesAbi, tournamentDraw, tournamentDrawAbi, tournamentsAbi } from '../engine/index.js'
import type { View } from './callView.js'
import { decodeOrNot } from './decodeOrNot.js'

const abi = [...pvpRulesAbi, ...tournamentDrawAbi, ...tournamentsAbi] as const
type ViewName = 'rules' | 'TOURNAMENTS' | 'HUB' | 'DRAW' | 'startBlock' | 'logTail'

/** The view's first value, with an address in lower case. `undefined` if it reverts or returns nonsense. */
async function ask(view: View, to: Address, functionName: ViewName): Promise<string | undefined> {
  const answer = await view(to, encodeFunctionData({ abi, functionName }))
  const [value] = [decodeOrNot(answer, (data) => decodeFunctionResult({ abi, functionName, data }))].flat()
  return functionName === 'rules' ? value?.toString() : value?.toString().toLowerCase()
}

/** The hub that a tournaments contract names, if it is there. */
export const hubOfTournaments = (view: View, address: Address): Promise<string | undefined> => ask(view, address, 'HUB')

/**
 * The hub's tournaments, if this game is their draw and they are not `ignored`. Only a contract that owns up to both
 * the game and the hub, and has a log, is taken at the game's word. Addresses are in lower case.
 */
export async function tournamentsOfDraw(
  view: View,
  game: Address,
  { hub, ignored = [] }: { hub: Address; ignored?: readonly Address[] | undefined },
): Promise<Address | undefined> {
  if ((await ask(view, game, 'rules')) !== tournamentDraw.descriptor.rulesId) return undefined
  const address = (await ask(view, game, 'TOURNAMENTS')) as Address | undefined
  if (!address || ignored.includes(address)) return undefined
  const names = ['HUB', 'DRAW', 'startBlock', 'logTail'] as const
  const [itsHub, itsDraw, startBlock, count] = await Promise.all(names.map((name) => ask(view, address, name)))
  return itsHub === hub && itsDraw === game && startBlock && count ? address : undefined
}
