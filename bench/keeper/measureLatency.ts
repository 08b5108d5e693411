import { type Hex, numberToHex } from 'viem'
import { bones, foldMatch, isLive, jackpot, type Match, rps } from '../../engine/index.js'
import { kindOf, listDuties } from '../../test/chaos/listDuties.js'
import { readSent } from '../../test/chaos/readSent.js'
import { byOpener, enter, fillJackpot, open, STAKE } from './lobbies.js'
import type { Call, Chain } from './startChain.js'
import type { Stage } from './withStage.js'

/** `blocks` is from the first block that shows the duty to be legal to the block that holds it. */
export type Latency = { lobbyId: bigint; kind: string; legalAt: number; blocks: number }

const CLOCK_SECONDS = 5
const WINDOW_SECONDS = 10n
/** What one set of the four lobbies comes to, if nobody ever moves. */
const DUTIES_A_SET = 17
const SETS_A_BLOCK = 2
/** The crowd's refunds begin once the flow has every kind of duty in it. */
const CANCEL_AT_BLOCK = 8

/** Bones, rock-paper-scissors, a jackpot that is drawn, and one that has a single entrant. */
function openSet(chain: Chain, set: number): Call[] {
  const opensAt = chain.book.head.timestamp
  const window = { opensAt, closesAt: opensAt + WINDOW_SECONDS, admin: chain.owner }
  return [
    open(chain, bones, { requiredStake: STAKE, turnSeconds: CLOCK_SECONDS }),
    open(chain, rps, { requiredStake: STAKE, windowSeconds: CLOCK_SECONDS, winsNeeded: 1 }),
    // Two jackpots may not have one config.
    ...[1, 2].map((one) => open(chain, jackpot, { ...window, minimumStake: BigInt(2 * set + one) })),
  ]
}

/** Opens lobbies at every block, whose players take their seats and never come back, until all have been paid out. */
async function runFlow({ chain, until }: Stage, sets: number, crowdId: bigint | undefined): Promise<void> {
  const { book } = chain
  const before = book.matches.size
  let seated = before
  for (let [set, block] = [0, 0]; seated < before + 4 * sets; block++) {
    const calls =
      block === Math.min(CANCEL_AT_BLOCK, sets >> 2) && crowdId ? [byOpener(chain, 'cancelLobby', crowdId)] : []
    for (; seated < book.matches.size; seated++) {
      const seats = (seated - before) % 4 === 3 ? [0] : [0, 1]
      calls.push(...seats.map((seat) => enter(chain, BigInt(seated + 1), seat)))
    }
    for (const last = Math.min(set + SETS_A_BLOCK, sets); set < last; set++) calls.push(...openSet(chain, set))
    if (block > sets + 20) throw new Error('Some lobbies did not open in time. Is the machine busy?')
    const { number } = book.head
    await chain.send(calls)
    await until('a block', () => book.head.number > number)
  }
  await until('every lobby to be paid out', () =>
    [...book.matches.values()].every(({ header }) => !isLive(header.phase) && header.held === 0n),
  )
}

/** From the chain alone: each duty that the keeper did, and how long it had been legal by its game's engine. */
async function readLatencies({ rpc, book, keeper }: Chain, crowdId: bigint | undefined): Promise<Latency[]> {
  const ours = new Set((await readSent(rpc, [keeper])).map(({ hash }) => hash))
  const times: bigint[] = []
  for (let number = 0; number <= book.head.number; number++) {
    const block = await rpc.request<{ timestamp: Hex }>('eth_getBlockByNumber', [numberToHex(number), false])
    times.push(BigInt(block.timestamp))
  }

  const lobbies = new Map<bigint, { match: Match; changedIn: number }>()
  const latencies: Latency[] = []
  for (const entry of book.entries) {
    const { lobbyId, digest } = entry.event
    const [before, kind, block] = [lobbies.get(lobbyId), kindOf(entry.event), Number(entry.blockNumber)]
    if (before && kind && ours.has(entry.transactionHash)) {
      const duties = lobbyId === crowdId ? [] : listDuties(book, before.match)
      const from = duties.find((duty) => duty.kind === kind)?.from ?? 0n
      const legalAt = Math.max(
        before.changedIn,
        times.findIndex((time) => time >= from),
      )
      latencies.push({ lobbyId, kind, legalAt, blocks: block - legalAt })
    }
    const match = foldMatch(before?.match, entry)
    lobbies.set(lobbyId, { match, changedIn: before && match.header.stateDigest !== digest ? before.changedIn : block })
  }
  return latencies
}

/**
 * A steady flow of at least `duties` duties. With a `crowd`, a lobby of that many is refunded meanwhile, and only the
 * duties that became legal during its refunds are returned.
 */
export async function measureLatency(
  stage: Stage,
  { duties, crowd }: { duties: number; crowd: number },
): Promise<{ latencies: Latency[]; refundBlocks: number }> {
  const { chain } = stage
  const crowdId = crowd > 0 ? await fillJackpot(chain, crowd, STAKE) : undefined
  await chain.startClock()
  await stage.startIndexer()
  await stage.startWorkers()
  await runFlow(stage, Math.ceil(duties / DUTIES_A_SET), crowdId)

  const all = await readLatencies(chain, crowdId)
  const last = all.findLast(({ lobbyId }) => lobbyId === crowdId)
  if (!last) return { latencies: all, refundBlocks: Number.NaN }
  const isDuring = ({ lobbyId, legalAt }: Latency): boolean =>
    lobbyId !== crowdId && legalAt >= last.legalAt && legalAt < last.legalAt + last.blocks
  return { latencies: all.filter(isDuring), refundBlocks: last.blocks }
}
