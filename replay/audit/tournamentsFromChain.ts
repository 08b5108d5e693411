import pLimit from 'p-limit'
import {
  type Abi,
  type Address,
  type ContractFunctionArgs,
  type ContractFunctionName,
  type ContractFunctionReturnType,
  decodeFunctionResult,
  encodeFunctionData,
  type Hex,
} from 'viem'
import { callView } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import { profilesAbi, tournamentStatuses, tournamentsAbi } from '../../engine/index.js'
import type { ProfilePicture, TournamentPicture } from './tournamentPicture.js'

type Views<Of extends Abi> = <Name extends ContractFunctionName<Of, 'view'>>(
  functionName: Name,
  ...args: Extract<ContractFunctionArgs<Of, 'view', Name>, readonly unknown[]>
) => Promise<ContractFunctionReturnType<Of, 'view', Name>>

/** The views of the two contracts, at one block. */
export type TournamentViews = { tournaments: Views<typeof tournamentsAbi>; profiles: Views<typeof profilesAbi> }

const CALLS_AT_ONCE = 4
const lower = (address: Address): Address => address.toLowerCase() as Address

function viewsOf<Of extends Abi>(rpc: Rpc, abi: Of, to: Address, at: Hex): Views<Of> {
  const limit = pLimit(CALLS_AT_ONCE)
  return async (functionName, ...args) => {
    const call: { abi: Abi; functionName: string; args: readonly unknown[] } = { abi, functionName, args }
    const data = await limit(() => callView(rpc, { to, data: encodeFunctionData(call) }, at))
    if (!data || data === '0x') throw new Error(`${to} does not answer ${functionName} at ${at}`)
    return decodeFunctionResult({ ...call, data }) as never
  }
}

export async function bindViews(rpc: Rpc, contract: Address, blockHash: Hex): Promise<TournamentViews> {
  const tournaments = viewsOf(rpc, tournamentsAbi, contract, blockHash)
  return { tournaments, profiles: viewsOf(rpc, profilesAbi, await tournaments('PROFILES'), blockHash) }
}

/** A tournament as the contract's own views give it. */
export async function tournamentFromChain(views: TournamentViews, id: bigint): Promise<TournamentPicture> {
  const { tournaments: ask, profiles } = views
  const [terms, progress, joined] = await Promise.all([
    ask('getTerms', id),
    ask('getProgress', id),
    ask('getEntrants', id),
  ])
  const status = tournamentStatuses[progress.status]
  const isOver = status === 'FINISHED' || status === 'CALLED_OFF'
  const entrants = await Promise.all(
    joined.map(async ({ player, seed, outInRound, place, ...flags }) => ({
      ...flags,
      player: lower(player),
      profileId: await profiles('profileOf', terms.game, player),
      seed: progress.round > 0 ? seed : null,
      outInRound: outInRound || null,
      place: place || null,
      owed: isOver ? await ask('owedTo', id, player) : 0n,
    })),
  )

  // Each round has half the matches of the one before.
  const places = Array.from({ length: progress.round }, (_, earlier) => earlier + 1).flatMap((round) =>
    Array.from({ length: progress.matchCount * 2 ** (progress.round - round) }, (_, index) => ({ round, index })),
  )
  const playerOf = (number: number): Address | null => entrants[number - 1]?.player ?? null
  const matches = await Promise.all(
    places.map(async ({ round, index }) => {
      const match = await ask('getMatch', id, BigInt(round), BigInt(index))
      const players = {
        first: playerOf(match.first),
        second: playerOf(match.second),
        advancing: playerOf(match.advancing),
      }
      return { ...match, ...players, round, index, lobbyId: match.lobbyId || null, openedAt: match.openedAt || null }
    }),
  )

  const pool = terms.entryFee * BigInt(entrants.length)
  return {
    terms: { ...terms, game: lower(terms.game), token: lower(terms.token) },
    status,
    round: progress.round,
    progressAt: progress.progressAt,
    drawLobbyId: progress.drawLobbyId || null,
    playerCount: entrants.length,
    pool,
    held: isOver ? entrants.reduce((sum, { owed }) => sum + owed, 0n) : pool,
    escrowed: entrants.filter(({ isHome }) => !isHome).length,
    winner: entrants.find(({ place }) => place === 1)?.player ?? null,
    entrants,
    matches,
  }
}

export async function profileFromChain({ profiles }: TournamentViews, id: bigint): Promise<ProfilePicture> {
  const [{ player, game, record }, owner] = await Promise.all([profiles('getProfile', id), profiles('ownerOf', id)])
  return { player: lower(player), game: lower(game), ...record, owner: lower(owner) }
}
