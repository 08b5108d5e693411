import { request } from '../api/request.js'
import { chainIdQuery } from './generated/operations.js'

type Named = { id: string; name: Record<string, string> }

/** The first of each list is the default. */
export type DevOffering = Named & { seatCounts: number[]; clocks: number[] }
export type DevGame = Named & { offerings: DevOffering[] }

/** What `GET /dev/tables` says. */
export type DevChain = { chainId: number; hub: `0x${string}`; token: `0x${string}`; stake: string; games: DevGame[] }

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
