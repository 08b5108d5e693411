import { encodeFunctionData, type Hex } from 'viem'
import { delveBytecode } from '../../devnet/generated/bytecode.js'
import { startAnvil } from '../../devnet/startAnvil.js'
import { delve, transcriptPreviewAbi } from '../../engine/index.js'
import { ask, BATCH_SIZE } from '../replay/timeEthCalls.js'
import { config, type Played } from './playTranscript.js'

/** Each run's seconds for all the transcripts through `eth_call` of `preview`, by way of asking. Encoding is not timed. */
export async function timePreviews(played: readonly Played[], runs: number): Promise<Record<string, number[]>> {
  const { rpcUrl, stop } = await startAnvil({ port: 0 })
  try {
    const to = `0x${'de'.repeat(20)}`
    const [code] = await ask(rpcUrl, [{ method: 'eth_call', params: [{ data: delveBytecode }] }])
    await ask(rpcUrl, [{ method: 'anvil_setCode', params: [to, code] }])
    const configData = delve.codecs.config.encode(config)
    const calls = played.map(({ root, words }) => ({
      method: 'eth_call',
      params: [
        { to, data: encodeFunctionData({ abi: transcriptPreviewAbi, args: [configData, root, words] }) },
        'latest',
      ],
    }))

    async function time(batchSize: number): Promise<number> {
      const startedAt = performance.now()
      const answers: Hex[] = []
      while (answers.length < calls.length) {
        answers.push(...(await ask(rpcUrl, calls.slice(answers.length, answers.length + batchSize))))
      }
      const seconds = (performance.now() - startedAt) / 1000
      const wrong = played.findIndex(
        ({ last }, index) =>
          !answers[index]?.startsWith(last.fold) || !answers[index].endsWith(delve.transcript.pack(last.run).slice(2)),
      )
      if (wrong >= 0) throw new Error(`The contract and the engine disagree on transcript ${wrong}`)
      return seconds
    }

    const [batched, single]: [number[], number[]] = [[], []]
    while (batched.length < runs) {
      batched.push(await time(BATCH_SIZE))
      single.push(await time(1))
    }
    return { [`eth_call, in batches of ${BATCH_SIZE}`]: batched, 'eth_call, one at a time': single }
  } finally {
    await stop()
  }
}
