import { decodeFunctionData, parseEventLogs } from 'viem'
import { BATCHER_ADDRESS, batcherAbi, CREATE2_PROXY } from '../../chain/batcher.js'
import { blsRandomnessAbi, decodeLivenessAction, devTokenAbi, pvpHubAbi, tournamentsAbi } from '../../engine/index.js'

const abi = [...tournamentsAbi, ...pvpHubAbi, ...blsRandomnessAbi, ...devTokenAbi]

function named(data) {
  const { functionName, args } = decodeFunctionData({ abi, data })
  const liveness = functionName === 'submitLobbyAction' ? decodeLivenessAction(args[1]) : undefined
  return { call: liveness?.action ?? functionName, args }
}

/** Every call in the blocks after this one, with those of a batch apart. It asks only the chain. */
export async function minedCalls({ client }, afterBlock) {
  const calls = []
  for (let blockNumber = afterBlock + 1n, head = await client.getBlockNumber(); blockNumber <= head; blockNumber++) {
    const { transactions } = await client.getBlock({ blockNumber, includeTransactions: true })
    for (const { from, to, input, hash } of transactions) {
      if (input === '0x' || to === CREATE2_PROXY) continue
      const { status, logs } = await client.getTransactionReceipt({ hash })
      const failed = parseEventLogs({ abi: batcherAbi, logs }).map(({ args }) => Number(args.index))
      const inner =
        to === BATCHER_ADDRESS ? decodeFunctionData({ abi: batcherAbi, data: input }).args[0] : [{ data: input }]
      for (const [index, { data }] of inner.entries())
        calls.push({ from, hash, hasFailed: status !== 'success' || failed.includes(index), ...named(data) })
    }
  }
  return calls
}
