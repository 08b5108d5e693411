import { request } from '../api/request.js'
import { chainIdQuery } from './generated/operations.js'

type Named = { id: string; name: Record<string, string> }

/** The first of each list is the default. */
export type DevOffering = Named & { seatCounts: number[]; clocks: number[] }
/** With a `houseMultiple`, the House takes the last seat once each other seat has staked that many times the least. */
export type DevGame = Named & { address: string; houseMultiple: number | null; offerings: DevOffering[] }

/** What `GET /dev/tables` says. */
export type DevChain = {
  chainId: number
  hub: `0x${string}`
  token: `0x${string}`
  house: string
  stake: string
  games: DevGame[]
}

type Terms = { entryStake: string | null; inviteOnly: boolean; game: { address: string } }

/** The least that a seat takes, but at a table to which the House may have been invited. */
export function seatStake({ games }: DevChain, { entryStake, inviteOnly, game }: Terms): bigint | undefined {
  const multiple = inviteOnly && games.find(({ address }) => address === game.address)?.houseMultiple
  return entryStake === null ? undefined : BigInt(entryStake) * BigInt(multiple || 1)
}

const DEV_CHAIN_ID = 31337
const TIMEOUT_MS = 30_000

/** Posts the body, if there is one. It throws an error whose message is for the visitor. */
export async function askDev<Answer>(route: 'tables' | 'faucet' | 'rpc', body?: object): Promise<Answer> {
  const response = await fetch(new URL(`dev/${route}`, document.baseURI), {
    ...(body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => undefined)
  if (!response) throw new Error('The server cannot be reached. Is `potkeeper dev` still running?')
  const answer = await response.json().catch(() => undefined)
  if (response.ok && answer) return answer
  throw new Error(answer?.error ?? `The server answered with status ${response.status}.`)
}

/** Undefined unless this server is `potkeeper dev`. On any other chain it does not even ask. */
export async function findDevChain(): Promise<DevChain | undefined> {
  const { data } = await request(chainIdQuery, {})
  if (data?.status?.chainId !== DEV_CHAIN_ID) return undefined
  return askDev<DevChain>('tables').catch(() => undefined)
}
