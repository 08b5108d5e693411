import { createWalletClient, http, publicActions } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { foundry } from 'viem/chains'
import { encodeLivenessAction, pvpHubAbi } from '../../engine/index.js'
import { readSent } from '../../test/chaos/readSent.js'
import { startBones } from './lobbies.js'
import { type Chain, KEEPER_KEY } from './startChain.js'
import type { Stage } from './withStage.js'

export type Clearing = { lobbies: number; seconds: number; blocks: number; transactions: number }

const SHORT_TURN = 5
const LONG_TURN = 3600
/** A Bones player may be forfeited after three turns' silence. */
const forfeitAfter = (turnSeconds: number): number => 3 * turnSeconds + 1

/** Jumps the clock, and times `clear` from the block that shows it until these lobbies have all resolved. */
async function timeClearing(
  { chain: { rpc, book, keeper }, until }: Stage,
  { ids, turnSeconds, clear }: { ids: bigint[]; turnSeconds: number; clear?(): Promise<void> },
): Promise<Clearing> {
  await book.update()
  const dueAt = book.head.timestamp + BigInt(forfeitAfter(turnSeconds))
  await rpc.request('evm_increaseTime', [forfeitAfter(turnSeconds)])
  await until('the deadline', () => book.head.timestamp >= dueAt)
  const [startedAt, from] = [performance.now(), book.head.number]
  await clear?.()
  await until('the forfeits', () => ids.every((id) => book.matches.get(id)?.header.phase === 'RESOLVED'))
  const seconds = (performance.now() - startedAt) / 1000
  const transactions = (await readSent(rpc, [keeper], from)).length
  return { lobbies: ids.length, seconds, blocks: Number(book.head.number - from), transactions }
}

/** The script that one would write first. It is told what is due, and hears of a receipt within 100 ms. */
async function sendAndWait({ rpcUrl, hub }: Chain, ids: readonly bigint[]): Promise<void> {
  const client = createWalletClient({
    account: privateKeyToAccount(KEEPER_KEY),
    chain: foundry,
    transport: http(rpcUrl),
    pollingInterval: 100,
  }).extend(publicActions)
  for (const id of ids) {
    const args = [id, encodeLivenessAction('FORFEIT')] as const
    const hash = await client.writeContract({ address: hub, abi: pvpHubAbi, functionName: 'submitLobbyAction', args })
    await client.waitForTransactionReceipt({ hash })
  }
}

/** Bones matches whose forfeits all fall due in one block: a `sample` for the loop, and then `lobbies` for the keeper. */
export async function measureBurst(
  stage: Stage,
  { lobbies, sample }: { lobbies: number; sample: number },
): Promise<{ loop: Clearing; keeper: Clearing }> {
  const { chain } = stage
  const [many, few] = [await startBones(chain, lobbies, LONG_TURN), await startBones(chain, sample, SHORT_TURN)]
  await chain.startClock()
  const loop = await timeClearing(stage, { ids: few, turnSeconds: SHORT_TURN, clear: () => sendAndWait(chain, few) })
  await stage.startIndexer()
  await stage.startWorkers()
  return { loop, keeper: await timeClearing(stage, { ids: many, turnSeconds: LONG_TURN }) }
}
