import { encodeFunctionData, numberToHex } from 'viem'
import { tournamentsAbi } from '../../engine/index.js'

/** The logs of these contracts in the order of the chain's own receipts, as the columns of `events`. */
export async function loggedBy({ rpc, client }, ...contracts) {
  const blocks = Array.from({ length: Number(await client.getBlockNumber()) + 1 }, (_, number) => numberToHex(number))
  const receipts = await Promise.all(blocks.map((block) => rpc.request('eth_getBlockReceipts', [block])))
  return receipts
    .flat()
    .flatMap(({ logs }) => logs)
    .filter(({ address }) => contracts.includes(address))
    .map(({ address, blockHash, transactionHash, data }, index) => ({
      position: BigInt(index + 1),
      contract: address,
      blockHash,
      transactionHash,
      data,
    }))
}

export const storedEvents = ({ db }) =>
  db
    .selectFrom('events')
    .select(['position', 'contract', 'blockHash', 'transactionHash', 'data'])
    .orderBy('position')
    .execute()

/** Mines the owner's calls, each `[to, abi, functionName, ...args]`, in one block and in this order. */
export async function inOneBlock({ rpc, owner }, calls) {
  await rpc.request('evm_setAutomine', [false])
  for (const [to, abi, functionName, ...args] of calls) {
    const data = encodeFunctionData({ abi, functionName, args })
    await rpc.request('eth_sendTransaction', [{ from: owner, to, data, gas: '0x80000' }])
  }
  await rpc.request('evm_mine', [])
  await rpc.request('evm_setAutomine', [true])
}

export const setCreationOpen = (chain, tournaments, isOpen) =>
  chain.write(chain.owner, tournaments, tournamentsAbi, 'setCreationOpen', [isOpen])
