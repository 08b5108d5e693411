import type { Hex } from 'viem'
import { createProver } from '../../circuits/createProver.js'
import type { DeckKeys } from '../../circuits/deckKeys.js'
import { hashSeed, shuffleDeck } from '../../circuits/shuffle.js'
import type { Results } from '../results.js'

type Receipt = { transactionHash: Hex; gasUsed: Hex }
type Frame = { to: string; gasUsed: Hex; calls?: Frame[] }

/** The tests' fixtures have no types, so the compiler is kept from following them. */
const importFixture = (name: string) => import(`../../test/support/${name}.ts`)

/** The gas of all the outermost calls to `address` in a trace. */
const gasIn = (frame: Frame, address: string): number =>
  frame.to === address.toLowerCase()
    ? Number(frame.gasUsed)
    : (frame.calls ?? []).reduce((sum, call) => sum + gasIn(call, address), 0)

/** Deals a table of two and one of four through the hub on anvil, with real proofs, up to the first card. */
export async function measureDeckGas(keys: DeckKeys, results: Results): Promise<void> {
  const { startTestChain } = await importFixture('chain')
  const { deployPushflip, seatPushflip } = await importFixture('pushflip')
  const chain = await startTestChain()
  const prover = createProver(keys)
  try {
    const game: string = await deployPushflip(chain)
    const measure = async (step: string, seats: number, { transactionHash, gasUsed }: Receipt) => {
      const trace: Frame = await chain.rpc.request('debug_traceTransaction', [
        transactionHash,
        { tracer: 'callTracer' },
      ])
      return { step, seats, 'in the game': gasIn(trace, game), 'whole transaction': Number(gasUsed) }
    }
    const rows = []
    for (const seats of [2, 4]) {
      const table = await seatPushflip(chain, { game, seats: chain.players.slice(0, seats) })
      await table.start()
      const seed = BigInt(seats)
      const input = { seed, ...(await table.commitSeed(hashSeed(seed), `0x${'5a'.repeat(32)}`)) }
      const { proof } = await prover.prove(input)
      rows.push(await measure('commit', seats, await table.commitDeck({ ...shuffleDeck(input), proof })))
      rows.push(await measure('reveal', seats, await table.hit()))
    }
    results.table('gas', rows)
    for (const row of rows.filter(({ seats }) => seats === 4)) {
      results.figure(`${row.step}GameGas`, row['in the game'])
      results.figure(`${row.step}TransactionGas`, row['whole transaction'])
    }
  } finally {
    await prover.close()
    await chain.stop()
  }
}
