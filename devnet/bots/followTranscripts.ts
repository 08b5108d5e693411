import { type Hex, numberToHex } from 'viem'
import {
  decodeHubEvent,
  type HookScope,
  type RawLog,
  readTranscripts,
  stepOf,
  type Transcript,
  type TranscriptStep,
} from '../../engine/index.js'
import type { BotChain } from './createBot.js'

type Reader = (scope: HookScope, seats: number) => Promise<readonly Transcript[]>

/** Reads one lobby's transcripts from the hub's log, from a block that is no later than its start. */
export function followTranscripts({ rpc, hub }: BotChain, firstBlock: bigint): Reader {
  const steps: TranscriptStep[] = []
  let fromBlock = numberToHex(firstBlock)

  return async ({ lobby }, seats) => {
    if (lobby.step > (steps.at(-1)?.step ?? 0)) {
      const filter = { address: hub, topics: [null, numberToHex(lobby.id, { size: 32 })], fromBlock, toBlock: 'latest' }
      for (const log of await rpc.request<(RawLog & { blockNumber: Hex })[]>('eth_getLogs', [filter])) {
        const event = decodeHubEvent(log)
        const step = event && 'lobbyId' in event && event.lobbyId === lobby.id ? stepOf(event) : undefined
        if (step) steps.push(step)
        fromBlock = log.blockNumber
      }
    }
    // The log is read after the lobby, and may be ahead of it.
    const taken = steps.filter(({ step }) => step <= lobby.step)
    return readTranscripts(taken, seats)
  }
}
