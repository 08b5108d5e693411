import { encodeFunctionData, type Hex, numberToHex, padHex } from 'viem'
import { type BonesMove, bones, devTokenAbi, type Match, pvpHubAbi } from '../../engine/index.js'
import { listDuties } from '../../test/chaos/listDuties.js'
import { readSent } from '../../test/chaos/readSent.js'
import { answerRequests, byOpener, fillJackpot, STAKE, seatOf, startBones } from './lobbies.js'
import type { Call, Chain } from './startChain.js'
import type { Stage } from './withStage.js'

export type GasCase = { kind: 'refunds' | 'claims'; isEmpty: boolean }

export const PAYMENTS = 50
/** The faces in the order of play, each seat filling its columns from the left: 54 points each, and no knock-out. */
const DRAW = [2, 3, 2, 3, 2, 3, 2, 4, 2, 4, 2, 1, 2, 4, 2, 6, 2]

const paymentsOf = ({ book, owner }: Chain, id: bigint): Call[] =>
  listDuties(book, book.matches.get(id) as Match).map(({ data }) => ({ from: owner, data }))

async function setUpRefunds(chain: Chain, isEmpty: boolean): Promise<Call[]> {
  const id = await fillJackpot(chain, PAYMENTS, isEmpty ? 0n : STAKE)
  await chain.mine([byOpener(chain, 'cancelLobby', id)])
  return paymentsOf(chain, id)
}

/** Drawn matches in each of which seat 0 has collected, and seat 1, a different player each time, has not. */
async function setUpClaims(chain: Chain, isEmpty: boolean): Promise<Call[]> {
  const ids = await startBones(chain, PAYMENTS, 3600)
  const play = (seat: number, move: BonesMove): Call[] =>
    ids.map((id) => {
      const args = [id, bones.codecs.move.encode(move)] as const
      const data = encodeFunctionData({ abi: pvpHubAbi, functionName: 'submitLobbyAction', args })
      return { from: seatOf(chain, id, seat), data }
    })
  for (const [turn, face] of DRAW.entries()) {
    await chain.mine(play(turn % 2, { kind: 'ROLL' }))
    await chain.mine(answerRequests(chain, padHex(numberToHex(face - 1, { size: 1 }), { dir: 'right' })))
    await chain.mine(play(turn % 2, { kind: 'PLACE', column: Math.floor(turn / 6) as 0 | 1 | 2 }))
  }
  await chain.mine(ids.flatMap((id) => paymentsOf(chain, id).slice(0, 1)))

  const [abi, to] = [devTokenAbi, chain.token]
  for (const from of isEmpty ? ids.map((id) => seatOf(chain, id, 1)) : []) {
    const asking = { to, data: encodeFunctionData({ abi, functionName: 'balanceOf', args: [from] }) }
    const args = [chain.owner, BigInt(await chain.rpc.request<Hex>('eth_call', [asking, 'latest']))] as const
    await chain.mine([{ from, to, data: encodeFunctionData({ abi, functionName: 'transfer', args }) }])
  }
  return ids.flatMap((id) => paymentsOf(chain, id).slice(1))
}

/** The receipts' gas for the same payments on the same state: one transaction each, and then left to the keeper. */
export async function measureGas(
  stage: Stage,
  { kind, isEmpty }: GasCase,
): Promise<{ singly: number; batched: number; transactions: number }> {
  const { chain } = stage
  const { rpc, book } = chain
  const payments = await (kind === 'refunds' ? setUpRefunds : setUpClaims)(chain, isEmpty)
  if (payments.length !== PAYMENTS) throw new Error(`${payments.length} ${kind} are due, and not ${PAYMENTS}.`)

  const [snapshot, fork] = [await rpc.request('evm_snapshot'), book.head.number]
  const singly = (await chain.mine(payments)).reduce((sum, { gasUsed }) => sum + Number(gasUsed), 0)
  await rpc.request('evm_revert', [snapshot])
  book.cutTo(fork)

  await chain.startClock()
  await stage.startIndexer()
  await stage.startWorkers()
  await stage.until(`the ${kind}`, () => [...book.matches.values()].every(({ header }) => header.held === 0n))
  const sent = await readSent(rpc, [chain.keeper], fork)
  return { singly, batched: sent.reduce((sum, { gasUsed }) => sum + Number(gasUsed), 0), transactions: sent.length }
}
