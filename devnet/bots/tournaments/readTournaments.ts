import {
  type Address,
  decodeEventLog,
  decodeFunctionResult,
  encodeEventTopics,
  encodeFunctionData,
  type Hex,
} from 'viem'
import { tournamentsAbi as abi } from '../../../engine/index.js'
import type { BotChain } from '../createBot.js'

export type TournamentChain = BotChain & { tournaments: Address }

/** A match whose lobby's result is awaited. */
export type OpenMatch = { lobbyId: bigint; index: number; openedAt: bigint; players: readonly Address[] }

/** What the bots need to know of a tournament. */
export type SeenTournament = {
  id: bigint
  game: Address
  size: number
  entryFee: bigint
  closesAt: bigint
  showUpSeconds: number
  status: (typeof statuses)[number]
  round: number
  /** Of this round, byes included. */
  matchCount: number
  entrants: readonly { player: Address; place: number; isHome: boolean }[]
  openMatches: readonly OpenMatch[]
}

const statuses = ['NONE', 'OPEN', 'DRAWING', 'PLAYING', 'FINISHED', 'CALLED_OFF'] as const

const lower = (address: Address): Address => address.toLowerCase() as Address
const ask = ({ rpc, tournaments }: TournamentChain, data: Hex): Promise<Hex> =>
  rpc.request('eth_call', [{ to: tournaments, data }, 'latest'])

/** It changes with anything that happens to any tournament. */
export const readLogTail = (chain: TournamentChain): Promise<Hex> =>
  ask(chain, encodeFunctionData({ abi, functionName: 'logTail' }))

export const readTournamentCount = async (chain: TournamentChain): Promise<bigint> =>
  BigInt(await ask(chain, encodeFunctionData({ abi, functionName: 'tournamentCount' })))

/** The ids of all that an account has created, the oldest first. Only the log says who created one. */
export async function findCreatedBy({ rpc, tournaments }: TournamentChain, creator: Address): Promise<bigint[]> {
  const eventName = 'TournamentCreated'
  const filter = { address: tournaments, topics: encodeEventTopics({ abi, eventName }), fromBlock: '0x0' }
  const logs = await rpc.request<{ topics: [Hex, ...Hex[]]; data: Hex }[]>('eth_getLogs', [filter])
  return logs
    .map(({ topics, data }) => decodeEventLog({ abi, eventName, topics, data }).args)
    .filter((created) => lower(created.creator) === creator)
    .map(({ tournamentId }) => tournamentId)
}

export async function readTournament(chain: TournamentChain, id: bigint): Promise<SeenTournament> {
  const view = (functionName: 'getTerms' | 'getProgress' | 'getEntrants'): Promise<Hex> =>
    ask(chain, encodeFunctionData({ abi, functionName, args: [id] }))
  const terms = decodeFunctionResult({ abi, functionName: 'getTerms', data: await view('getTerms') })
  const progress = decodeFunctionResult({ abi, functionName: 'getProgress', data: await view('getProgress') })
  const entrants = decodeFunctionResult({ abi, functionName: 'getEntrants', data: await view('getEntrants') }).map(
    ({ player, place, isHome }) => ({ player: lower(player), place, isHome }),
  )
  const { round, matchCount } = progress
  const status = statuses[progress.status] ?? 'NONE'

  const openMatches: OpenMatch[] = []
  for (let index = 0; status === 'PLAYING' && index < matchCount; index++) {
    const args = [id, BigInt(round), BigInt(index)] as const
    const data = await ask(chain, encodeFunctionData({ abi, functionName: 'getMatch', args }))
    const { lobbyId, openedAt, first, second } = decodeFunctionResult({ abi, functionName: 'getMatch', data })
    const players = [first, second].flatMap((number) => entrants[number - 1]?.player ?? [])
    if (lobbyId !== 0n) openMatches.push({ lobbyId, index, openedAt, players })
  }
  const { size, entryFee, closesAt, showUpSeconds } = terms
  const game = lower(terms.game)
  return { id, game, size, entryFee, closesAt, showUpSeconds, status, round, matchCount, entrants, openMatches }
}
