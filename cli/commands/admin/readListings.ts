import { sql } from 'kysely'
import { type Address, getAbiItem, type Hex, toEventSelector } from 'viem'
import { orNull } from '../../../chain/addresses.js'
import { readHub } from '../../../chain/hubViews.js'
import { readBinding } from '../../../db/bindDatabase.js'
import { showProgress } from '../../../db/showProgress.js'
import { decodeHubEvent, type HubEvent, pvpHubAbi } from '../../../engine/index.js'
import { describeError } from '../../../engine/printable.js'
import { parseLogs, toRawLog } from '../../../indexer/ingest/chainLog.js'
import { rpcLogs } from '../../../indexer/ingest/rpcLogs.js'
import { openDatabase } from '../../openDatabase.js'
import type { Hub } from './findHub.js'

/** All that the owner has ever named, oldest first, each as it stands now. */
export type Listings = {
  games: { address: Address; allowed: boolean; developer: Address | null }[]
  tokens: { address: Address; allowed: boolean }[]
  operators: { address: Address; allowed: boolean }[]
  /** Everyone who may have earned fees. */
  parties: Address[]
}

type Found = { events: (HubEvent | undefined)[]; nextBlock: bigint }

const names = ['GameSet', 'TokenSet', 'OperatorSet', 'FeeRecipientsSet'] as const
const selectors = names.map((name) => toEventSelector(getAbiItem({ abi: pvpHubAbi, name })))

/** What the database at `DATABASE_URL` has as final, which spares a provider the hub's whole history. */
async function readStored({ context, hub, chainId }: Hub): Promise<Found | undefined> {
  const { db } = await openDatabase(context)
  const bound = await readBinding(db)
  if (bound?.hub !== hub || bound.chainId !== chainId) return undefined
  const { nextBlock } = await db
    .selectFrom('chain')
    .select(sql<bigint>`least(coalesce(ingested_block, 0), coalesce(finalized_block, 0)) + 1`.as('nextBlock'))
    .executeTakeFirstOrThrow()
  const rows = await db
    .selectFrom('events')
    .select(['topics', 'data'])
    .where('lobbyId', 'is', null)
    .where('name', 'in', names)
    .orderBy('position')
    .execute()
  const events = rows.map(({ topics, data }) =>
    decodeHubEvent({ topics: [topics.slice(0, 66) as Hex, `0x${topics.slice(66)}`], data }),
  )
  return { events, nextBlock }
}

async function readEvents(hub: Hub): Promise<Found['events']> {
  const { rpc, context } = hub
  const { settings, log, signal } = context
  const withoutIt = (error: unknown): undefined => void log.warn(`Reading the chain alone. ${describeError(error)}`)
  const stored = settings.DATABASE_URL ? await readStored(hub).catch(withoutIt) : undefined
  const startBlock = await readHub(rpc, { ...hub, at: 'latest' }, 'startBlock')
  const fromBlock = stored && stored.nextBlock > startBlock ? stored.nextBlock : startBlock
  const toBlock = BigInt(await rpc.request<Hex>('eth_blockNumber'))
  const events = stored?.events ?? []
  if (fromBlock > toBlock) return events

  const progress = showProgress(log, 'Reading the listings', 'blocks')
  for await (const page of rpcLogs(rpc, hub.hub, parseLogs, [selectors]).pages({ fromBlock, toBlock }, 1n, signal)) {
    events.push(...page.logs.map((one) => decodeHubEvent(toRawLog(one))))
    progress(Number(page.toBlock - fromBlock), Number(toBlock - fromBlock))
  }
  return events
}

/** The hub cannot enumerate its listings. Its events say what to ask about, and its views give the answers. */
export async function readListings(hub: Hub): Promise<Listings> {
  const [games, tokens, operators] = [new Set<Address>(), new Set<Address>(), new Set<Address>()]
  const parties: (Address | null)[] = Object.values(hub.governance.recipients)
  for (const event of await readEvents(hub)) {
    if (event?.name === 'TokenSet') tokens.add(event.token)
    if (event?.name === 'OperatorSet') operators.add(event.operator)
    if (event?.name === 'FeeRecipientsSet') parties.push(event.reserve, event.defaultOperator, event.team)
    if (event?.name !== 'GameSet') continue
    games.add(event.game)
    parties.push(orNull(event.developer))
  }

  const now = { ...hub, at: 'latest' } as const
  const askEach = (addresses: Set<Address>, view: 'tokens' | 'operators'): Promise<Listings['tokens']> =>
    Promise.all(
      [...addresses].map(async (address) => ({ address, allowed: await readHub(hub.rpc, now, view, address) })),
    )
  async function askGame(address: Address): Promise<Listings['games'][number]> {
    const [allowed, developer] = await readHub(hub.rpc, now, 'games', address)
    return { address, allowed, developer: orNull(developer) }
  }
  return {
    games: await Promise.all([...games].map(askGame)),
    tokens: await askEach(tokens, 'tokens'),
    operators: await askEach(operators, 'operators'),
    parties: [...new Set([...parties, ...operators])].filter((party) => party !== null),
  }
}
