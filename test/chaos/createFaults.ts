import { setTimeout as sleep } from 'node:timers/promises'
import { numberToHex, parseGwei } from 'viem'
import { listDuties } from './listDuties.js'
import { BASE_FEE } from './startWorld.js'

const REDIS_AWAY_MS = 3000
const MAX_REORG_DEPTH = 3
/** How long a fault waits for the keeper to send something. */
const AMBUSH_BLOCKS = 12
/** The last is above the keeper's cap. */
const spikes = ['5', '40', '200', '800'].map((gwei) => parseGwei(gwei))

/** The keeper's transactions in the pool, once there are some. */
async function* awaitPool({ readPool }) {
  for (let blocks = 0; ; blocks++) {
    const pool = await readPool()
    if (pool.length > 0 || blocks === AMBUSH_BLOCKS) return pool
    yield
  }
}

const readRaw = ({ rpc }, hash) => rpc.request('eth_getRawTransactionByHash', [hash])

/** The node refuses those whose nonce is taken, or whose fee is now too low. */
async function offerAgain({ rpc }, raws) {
  for (const raw of raws) await rpc.request('eth_sendRawTransaction', [raw], { isFinal: () => true }).catch(() => {})
}

/**
 * Each fault is a generator that is resumed between blocks, and returns true if it happened. One that found nothing to
 * hit is tried again.
 */
const faults = {
  async *kill({ fleet, random }) {
    const up = fleet.workers.filter((one) => one.isUp())
    // On a busy machine, kills could otherwise come faster than processes start.
    if (up.length < 2) return false
    const worker = random.pick(up)
    await worker.kill()
    for (let blocks = random.below(5); blocks > 0; blocks--) yield
    worker.start()
    return true
  },

  /** The next worker to broadcast dies before it hears the answer, and the node may or may not have got it. */
  async *killInSend({ fleet, random }) {
    const arrives = random.chance(0.5)
    let victim
    for (const worker of fleet.workers) {
      worker.onSend = async (forward) => {
        if (victim || !worker.isUp()) return undefined
        victim = worker
        await worker.kill()
        if (arrives) await forward()
        return 'reset'
      }
    }
    for (let blocks = 0; blocks < AMBUSH_BLOCKS && !victim; blocks++) yield
    for (const worker of fleet.workers) worker.onSend = undefined
    victim?.start()
    return victim !== undefined
  },

  /** A worker stands still, perhaps for longer than its lease and its jobs' locks, and then acts on what it knew. */
  async *freeze({ world, fleet, random }) {
    yield* awaitPool(world)
    const thaw = random.pick(fleet.workers.filter((one) => one.isUp()))?.freeze()
    if (!thaw) return false
    for (let blocks = 4 + random.below(18); blocks > 0; blocks--) yield
    thaw()
    return true
  },

  async *flushRedis({ fleet, running }) {
    while (running.has('stopRedis')) yield
    await fleet.redis.flush()
    return true
  },

  /** It comes back with what it last saved: these jobs, older ones, or none. */
  async *stopRedis({ fleet: { redis }, random }) {
    if (random.chance(0.5)) await redis.save()
    await redis.stop()
    let isOver = false
    void sleep(REDIS_AWAY_MS).then(() => (isOver = true))
    while (!isOver) yield
    await redis.start()
    return true
  },

  async *drop({ world, random }) {
    const pool = yield* awaitPool(world)
    const dropped = pool.length > 0 && random.chance(0.5) ? [random.pick(pool)] : pool
    for (const { hash } of dropped) await world.chain.client.dropTransaction({ hash })
    return dropped.length > 0
  },

  /** For some blocks the node loses all that the keeper sends. Then another node passes on each nonce's first version. */
  async *lateVersion({ world, random }) {
    const first = new Map()
    let pool = yield* awaitPool(world)
    for (let blocks = pool.length > 0 ? 6 + random.below(8) : 0; blocks > 0; blocks--) {
      for (const { hash, from, nonce } of pool) {
        if (!first.has(from + nonce)) first.set(from + nonce, await readRaw(world.chain, hash))
      }
      for (const { hash } of pool) await world.chain.client.dropTransaction({ hash })
      if (blocks === 1) break
      yield
      pool = await world.readPool()
    }
    await offerAgain(world.chain, first.values())
    return first.size > 0
  },

  async *feeSpike({ world, random }) {
    world.baseFee = random.pick(spikes)
    await world.chain.client.setNextBlockBaseFeePerGas({ baseFeePerGas: world.baseFee })
    for (let blocks = 2 + random.below(5); blocks > 0; blocks--) yield
    world.baseFee = BASE_FEE
    return true
  },

  /** It counts if it undid a transaction of the keeper's. As on a real chain, some go back to the pool. */
  async *reorg({ world: { chain, book, keepers, mine, readPool }, random }) {
    const { client, rpc } = chain
    yield* awaitPool({ readPool })
    const [id, fork] = [await client.snapshot(), book.head.number]
    for (let blocks = 1 + random.below(MAX_REORG_DEPTH); blocks > 0; blocks--) yield
    const { number: head, timestamp } = book.head
    const orphans = []
    for (let number = fork + 1n; number <= head; number++) {
      const { transactions } = await rpc.request('eth_getBlockByNumber', [numberToHex(number), true])
      for (const { hash } of transactions.filter(({ from }) => keepers.includes(from)))
        orphans.push(await readRaw(chain, hash))
    }
    // anvil would leave the players' transactions in its pool for ever, behind nonces that are now unused.
    await rpc.request('anvil_dropAllTransactions')
    await client.revert({ id })
    book.cutTo(fork)
    if (random.chance(0.5)) await offerAgain(chain, orphans)
    for (let number = fork; number < head; number++) await mine(timestamp + 1n)
    return orphans.length > 0
  },

  /** It races for only some lobbies of each game, so that it cannot make up for a keeper that does nothing. */
  async *rival({ world: { book, send, rival }, players, random }) {
    let calls = 0
    for (let blocks = 0; blocks < 6; blocks++) {
      for (const match of players.unfinished().filter(({ header }) => header.id % 7n < 3n)) {
        const due = listDuties(book, match).filter(({ from }) => from <= book.head.timestamp)
        if (due.length === 0 || random.chance(0.4)) continue
        await send(rival, random.pick(due).data)
        calls++
      }
      yield
    }
    return calls > 0
  },
}

export const faultNames = Object.keys(faults)

/** Starts and resumes the named faults. Those that have yet to happen come first, and no two of a kind overlap. */
export function createFaults(names, scene) {
  const counts = Object.fromEntries(names.map((name) => [name, 0]))
  const running = new Map()
  return {
    counts,
    isCalm: () => running.size === 0,
    startOne({ mayRepeat }) {
      const free = names.filter((name) => !running.has(name))
      const unseen = free.filter((name) => counts[name] === 0)
      const name = scene.random.pick(unseen.length > 0 || !mayRepeat ? unseen : free)
      if (name) running.set(name, faults[name]({ ...scene, running }))
      return name !== undefined
    },
    async resume() {
      for (const [name, fault] of running) {
        const { done, value: hasHappened } = await fault.next()
        if (done) running.delete(name)
        if (hasHappened) counts[name]++
      }
    },
  }
}
