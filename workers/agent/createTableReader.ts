import { LRUCache } from 'lru-cache'
import type { Address, Hex } from 'viem'
import { getBlock, type Head, parseHead } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import { readHub } from '../../chain/hubViews.js'
import { type LobbyContext, lobbyPhases, pushflip } from '../../engine/index.js'
import type { Sight, Table } from './agent.js'

/** The node's head, and the hash of its ancestor `confirmations` blocks below. */
export type Moment = { head: Head; deepHash: Hex }

export type TableReader = {
  now(): Promise<Moment>
  /** A lobby of this game. After a reorg its id may be that of another game's, which reads as no table. */
  see(lobby: { lobbyId: bigint; game: Address }, at: Moment): Promise<Sight>
}

const BLOCKS_KEPT = 1024
const TABLES_KEPT = 8192

/** `undefined` if its bytes are not PushFlip's. */
export function decodeTable(lobby: LobbyContext, game: Address): Table | undefined {
  const { config, state } = pushflip.codecs
  try {
    return { lobby, game, config: config.decode(lobby.config), state: state.decode(lobby.gameState) }
  } catch {
    return undefined
  }
}

/**
 * Reads tables from the node, and never from our own tables, which may lag a reorg. Every block is named by its hash
 * and reached by its child's `parentHash`, so two reads of one moment cannot be of two forks.
 */
export function createTableReader(rpc: Rpc, hub: Address, confirmations: number): TableReader {
  const blocks = new LRUCache<Hex, Head>({ max: BLOCKS_KEPT })
  const tables = new LRUCache<string, { table: Table | undefined }>({ max: TABLES_KEPT })

  async function parentOf({ parentHash }: Head): Promise<Head> {
    const parent = blocks.get(parentHash) ?? parseHead(await rpc.request('eth_getBlockByHash', [parentHash, false]))
    if (!parent) throw new Error(`The provider does not have block ${parentHash}`)
    blocks.set(parentHash, parent)
    return parent
  }

  async function read(lobbyId: bigint, game: Address, at: Hex): Promise<Table | undefined> {
    const [found, itsGame] = await Promise.all([
      readHub(rpc, { hub, at }, 'getLobby', lobbyId),
      readHub(rpc, { hub, at }, 'getLobbyGame', lobbyId),
    ])
    if (itsGame.toLowerCase() !== game) return undefined
    const lobby: LobbyContext = {
      id: lobbyId,
      key: found.lobbyKey,
      opener: found.opener.toLowerCase() as Address,
      token: found.token.toLowerCase() as Address,
      pot: found.pot,
      participantCount: Number(found.participantCount),
      contributionCount: Number(found.contributionCount),
      feeBps: found.protocolFeeBps,
      step: found.step,
      phase: lobbyPhases[found.phase] ?? 'NONE',
      config: found.config,
      gameState: found.gameState,
    }
    return decodeTable(lobby, game)
  }

  async function readOnce(lobbyId: bigint, game: Address, at: Hex): Promise<Table | undefined> {
    const key = `${lobbyId}${game}${at}`
    const known = tables.get(key) ?? { table: await read(lobbyId, game, at) }
    tables.set(key, known)
    return known.table
  }

  return {
    async now() {
      const head = await getBlock(rpc, 'latest')
      blocks.set(head.hash, head)
      let deep = head
      for (let left = confirmations; left > 0 && deep.number > 0n; left--) deep = await parentOf(deep)
      return { head, deepHash: deep.hash }
    },
    see: async ({ lobbyId, game }, { head, deepHash }) => ({
      head: await readOnce(lobbyId, game, head.hash),
      deep: await readOnce(lobbyId, game, deepHash),
    }),
  }
}
