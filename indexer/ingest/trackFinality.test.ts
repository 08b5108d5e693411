import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from 'vitest'
import { getBlock } from '../../chain/blocks.js'
import { createRpc } from '../../chain/createRpc.js'
import { bindDatabase } from '../../db/bindDatabase.js'
import { tryLease } from '../../db/leases.js'
import { startAnvil } from '../../devnet/startAnvil.js'
import { startRpcProxy } from '../../test/faults/startRpcProxy.js'
import { log } from '../../test/support/chain.js'
import { createTestDatabase } from '../../test/support/database.js'
import { FALLBACK_FINALITY_BLOCKS, trackFinality } from './trackFinality.js'

/** anvil calls a block final after two epochs. */
const TAG_DEPTH = 2n
let anvil, proxy, rpc, database, lease

const refuseTag = ({ params }) =>
  params?.[0] === 'finalized' ? { error: { code: -32602, message: 'invalid block tag' } } : undefined

/** Mines a block, takes one step, and gives the depth of the block that is then labelled final. */
async function depthAfter(step) {
  await rpc.request('anvil_mine', ['0x1'])
  const { number, hash } = await getBlock(rpc, 'latest')
  await database.db.updateTable('chain').set({ headBlock: number, headHash: hash }).execute()
  await step().catch(() => {})
  const { finalizedBlock } = await database.db.selectFrom('chain').selectAll().executeTakeFirstOrThrow()
  return finalizedBlock === null ? null : number - finalizedBlock
}

const track = (finalityBlocks) => trackFinality({ db: database.db, lease, rpc, finalityBlocks })

beforeAll(async () => {
  ;[anvil, database] = await Promise.all([
    startAnvil({ port: 0, args: ['--slots-in-an-epoch', '1'] }),
    createTestDatabase(),
  ])
  proxy = await startRpcProxy(anvil.rpcUrl)
  rpc = createRpc({ urls: [proxy.url], log })
  await rpc.request('anvil_mine', ['0x50'])
  await bindDatabase(database.db, { chainId: 31337, hub: `0x${'1'.repeat(40)}` })
  lease = await tryLease({ db: database.db, role: 'indexer', seconds: 600, log })
})
beforeEach(() => database.db.updateTable('chain').set({ finalizedBlock: null }).execute())
afterEach(() => {
  proxy.fault = undefined
})
afterAll(async () => {
  rpc?.close()
  proxy?.stop()
  await Promise.all([anvil?.stop(), database?.stop()])
})

it("goes by the chain's tag, unless it is given a depth", async () => {
  expect([await depthAfter(track()), await depthAfter(track(10n))]).toEqual([TAG_DEPTH, 10n])
})

it('falls back on a fixed depth only once the tag has been refused three times', async () => {
  proxy.fault = refuseTag
  const step = track()
  expect([await depthAfter(step), await depthAfter(step), await depthAfter(step)]).toEqual([
    null,
    null,
    FALLBACK_FINALITY_BLOCKS,
  ])
})

it('never falls back on a chain that has shown its tag', async () => {
  const step = track()
  await depthAfter(step)
  proxy.fault = refuseTag
  for (const more of [1n, 2n, 3n, 4n]) expect(await depthAfter(step)).toBe(TAG_DEPTH + more)
})
