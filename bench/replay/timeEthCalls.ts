import { type Hex, numberToHex } from 'viem'
import { bonesBytecode } from '../../devnet/generated/bytecode.js'
import { startAnvil } from '../../devnet/startAnvil.js'
import type { Recording } from '../chain/recordMatches.js'
import { listHookCalls } from './listHookCalls.js'

type Call = { method: string; params: unknown[] }

export const BATCH_SIZE = 100

export async function ask(url: string, calls: readonly Call[]): Promise<Hex[]> {
  const body = JSON.stringify(calls.map((call, id) => ({ jsonrpc: '2.0', id, ...call })))
  const response = await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body })
  const answers = (await response.json()) as { id: number; result: Hex; error?: { message: string } }[]
  const failed = answers.find(({ error }) => error)
  if (failed) throw new Error(`anvil refused a call: ${failed.error?.message}`)
  return answers.sort((a, b) => a.id - b.id).map(({ result }) => result)
}

/** Each run's steps a second through `eth_call` of the Bones contract, by way of asking. Encoding is not timed. */
export async function timeEthCalls(recording: Recording, runs: number): Promise<Record<string, number[]>> {
  const { rpcUrl, stop } = await startAnvil({ port: 0 })
  try {
    const to = recording.games.bones
    const [code] = await ask(rpcUrl, [{ method: 'eth_call', params: [{ data: bonesBytecode }] }])
    await ask(rpcUrl, [{ method: 'anvil_setCode', params: [to, code] }])
    const steps = listHookCalls(recording)
    const calls = steps.map(({ data, timestamp }) => ({
      method: 'eth_call',
      params: [{ to, data }, 'latest', {}, { time: numberToHex(timestamp) }],
    }))

    async function time(batchSize: number): Promise<number> {
      const startedAt = performance.now()
      const answers: Hex[] = []
      while (answers.length < calls.length) {
        answers.push(...(await ask(rpcUrl, calls.slice(answers.length, answers.length + batchSize))))
      }
      const seconds = (performance.now() - startedAt) / 1000
      const wrong = steps.findIndex(({ gameState }, index) => !answers[index]?.includes(gameState.slice(2)))
      if (wrong >= 0) throw new Error(`Call ${wrong} did not give the state that the hub logged`)
      return calls.length / seconds
    }

    const batched: number[] = []
    while (batched.length < runs) batched.push(await time(BATCH_SIZE))
    return { [`eth_call, in batches of ${BATCH_SIZE}`]: batched, 'eth_call, one at a time': [await time(1)] }
  } finally {
    await stop()
  }
}
