import pLimit from 'p-limit'
import { type Address, getAbiItem, type Hex, toEventSelector } from 'viem'
import type { Head } from '../../chain/blocks.js'
import { viewAt } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import { hubOfTournaments, tournamentsOfDraw } from '../../chain/tournamentsOfDraw.js'
import type { Db } from '../../db/connect.js'
import { decodeHubEvent, decodeStamp, pvpHubAbi, tournamentDraw } from '../../engine/index.js'
import { AT, type ChainLog, toRawLog } from './chainLog.js'
import type { Listed } from './storedLog.js'

/** Finds the first listing of a draw whose tournaments are our hub's. Each throws if the provider fails. */
export type TournamentFinder = {
  /** Among verified logs of the hub, before they are stored. */
  among(logs: readonly ChainLog[], head: Head): Promise<Listed | undefined>
  /**
   * Among the stored listings that are older than the `known` one, by the rules that the observer has read. An older
   * release passed over them, and a provider's wrong answer can make this one do so.
   */
  missed(known: Listed | undefined, head: Head): Promise<Listed | undefined>
  /** Whether the contract is still there at this head. */
  exists(listed: Listed, head: Head): Promise<boolean>
  /** For tournaments that the operator has said to pass over: the block of their listing, if that is stored. */
  whereIgnored(listed: Listed): Promise<{ block: bigint | undefined } | undefined>
}

/** A contract that lies about its log would stall the hub's too, and only the operator can tell it from a bad provider. */
export type FinderOptions = { db: Db; rpc: Rpc; hub: Address; ignored?: readonly Address[] | undefined }

type Candidate = Listed['listing'] & { game: Address }

/** The first four bytes of its selector, which are quick to compare with every log's. */
const GAME_SET_START = Number(toEventSelector(getAbiItem({ abi: pvpHubAbi, name: 'GameSet' })).slice(0, 10))
const CALLS_AT_ONCE = 8
const LOOK_AGAIN_MS = 2000
/** For a game that calls itself a draw and led to no tournaments, as the provider may have been at fault. */
const ASK_AGAIN_MS = 60_000

function toCandidate(log: ChainLog): Candidate[] {
  const event = decodeHubEvent(toRawLog(log))
  return event?.name === 'GameSet' && event.allowed ? [event] : []
}

export function findTournaments({ db, rpc, hub, ignored = [] }: FinderOptions): TournamentFinder {
  let lookedAt = 0
  const askedAt = new Map<Hex, number>()

  async function firstOf(candidates: readonly Candidate[], head: Head): Promise<Listed | undefined> {
    const view = viewAt(rpc, head.hash)
    const found = await pLimit(CALLS_AT_ONCE).map(candidates, async ({ game, seq, digest }) => {
      const address = await tournamentsOfDraw(view, game, { hub, ignored })
      return address && { address, listing: { seq, digest } }
    })
    return found.find((listed) => listed !== undefined)
  }

  return {
    among(logs, head) {
      const listings = logs.filter(({ bytes }) => bytes.readUInt32BE(AT.selector) === GAME_SET_START)
      return firstOf(listings.flatMap(toCandidate), head)
    },

    exists: async ({ address }, head) => (await hubOfTournaments(viewAt(rpc, head.hash), address)) === hub,

    async whereIgnored({ address, listing }) {
      if (!ignored.includes(address)) return undefined
      const listings = db.selectFrom('events').where('lobbyId', 'is', null).where('name', '=', 'GameSet')
      const stored = await listings.select('blockNumber').where('seq', '=', listing.seq).executeTakeFirst()
      return { block: stored?.blockNumber }
    },

    async missed(known, head) {
      if (Date.now() - lookedAt < LOOK_AGAIN_MS) return undefined
      const draws = await db
        .selectFrom('games')
        .innerJoin('events', 'events.position', 'games.position')
        .select(['games.address as game', 'events.data'])
        .where('games.rulesId', '=', tournamentDraw.descriptor.rulesId)
        .orderBy('games.position')
        .execute()
      const candidates = draws
        .map(({ game, data }) => ({ game, ...decodeStamp(data) }))
        .filter(({ seq }) => !known || seq < known.listing.seq)
        .filter(({ digest }) => Date.now() - (askedAt.get(digest) ?? 0) >= ASK_AGAIN_MS)
      const found = await firstOf(candidates, head)
      if (found) return found
      lookedAt = Date.now()
      for (const { digest } of candidates) askedAt.set(digest, lookedAt)
      return undefined
    },
  }
}
