import { describe, expect, it } from 'vitest'
import { chain, enter, live, openBones, synced } from './stage.js'

const LOBBY = 'subscription ($id: BigInt!) { lobby(id: $id) { cause reorged lobby { pot } } }'

describe.each(['sse', 'ws'])('a subscription over %s', (transport) => {
  it('starts with the current value, and then gives one update for each change', async () => {
    const id = await openBones()
    const lobby = live.watch(LOBBY, { id: String(id) }, transport)
    expect(await lobby.next()).toEqual({ cause: 'CURRENT', reorged: false, lobby: { pot: '0' } })
    await enter(id, chain.players[0])
    expect(await lobby.next()).toEqual({ cause: 'CHANGED', reorged: false, lobby: { pot: '1000' } })
    await enter(id, chain.players[1])
    expect((await lobby.next()).lobby).toEqual({ pot: '2000' })

    await chain.writeHub(chain.owner, 'startLobby', id, '0x')
    await synced()
    await live.settled()
    expect(lobby.untaken()).toEqual([])
  })

  it('waits for a transaction, gives it once, and ends', async () => {
    const id = await openBones()
    const query = 'subscription ($hash: Bytes!) { transaction(hash: $hash) { lobbies { nodes { pot } } } }'
    const { transactionHash } = await enter(id, chain.players[0])
    const waited = live.watch(query, { hash: transactionHash }, transport)
    expect(await waited.next()).toEqual({ lobbies: { nodes: [{ pot: '1000' }] } })
    await expect.poll(() => waited.isComplete).toBe(true)
    expect(waited.results).toHaveLength(1)
  })

  it('takes a null order for its default, which has the newest first', async () => {
    const ids = [await openBones(), await openBones()]
    const list = live.watch(
      'subscription { lobbies(orderBy: null, first: 1) { lobbies { nodes { id } } } }',
      {},
      transport,
    )
    expect((await list.next()).lobbies.nodes).toEqual([{ id: String(ids[1]) }])
  })

  it('gives lists, divergences and the status', async () => {
    const id = await openBones()
    const list = live.watch('subscription { lobbies(first: 1) { lobbies { nodes { id } } } }', {}, transport)
    const found = live.watch('subscription { replayDivergences { divergences { kind } } }', {}, transport)
    const status = live.watch('subscription { status { headBlock } }', {}, transport)
    const player = live.watch(
      `subscription { player(address: "${chain.owner}") { player { address } } }`,
      {},
      transport,
    )
    expect((await list.next()).lobbies.nodes).toEqual([{ id: String(id) }])
    expect(await found.next()).toEqual({ divergences: [] })
    expect(await player.next()).toEqual({ player: { address: chain.owner } })
    const { headBlock } = await status.next()
    const second = await openBones()
    expect((await list.next()).lobbies.nodes).toEqual([{ id: String(second) }])
    expect(await status.next()).toEqual({ headBlock: String(BigInt(headBlock) + 1n) })
  })
})
