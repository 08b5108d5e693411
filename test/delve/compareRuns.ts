import { createPublicClient, decodeFunctionResult, encodeFunctionData, http, numberToHex } from 'viem'
import { delveBytecode } from '../../devnet/generated/bytecode.js'
import { startAnvil } from '../../devnet/startAnvil.js'
import {
  transcriptPreviewAbi as abi,
  decodePacket,
  delve,
  delveOpcodes,
  describeDelveInstruction,
  runTranscript,
} from '../../engine/index.js'
import { generateRun } from './generateRun.js'

const rules = delve.transcript
const AT_ONCE = 20

function count(counts, key) {
  counts[key] = (counts[key] ?? 0) + 1
}

function trace(transcript, tally) {
  const trail = []
  const { run, fold } = runTranscript(rules, transcript, {
    emit: (kind) => count(tally.events, kind),
    reached(run, place) {
      const instruction =
        place.instruction !== null && decodePacket(transcript.words[1 + 2 * place.packet])[place.instruction]
      if (instruction)
        count(run.end === 'ILLEGAL' ? tally.illegal : tally.opcodes, Object.keys(delveOpcodes)[instruction.opcode - 1])
      trail.push({ ...place, instruction, result: rules.pack(run) })
    },
  })
  count(tally.endings, run.end ?? 'ALIVE')
  count(tally.markets, transcript.market)
  tally.entries += trail.length
  tally.bestXp = Math.max(tally.bestXp, run.xp)
  return { fold, trail }
}

function findDisagreement(ours, [fold, trail]) {
  if (fold !== ours.fold) return `the fold is ${fold}, and the engine's is ${ours.fold}`
  const theirs = trail.map((entry) => numberToHex(entry, { size: 32 }))
  const at = ours.trail.findIndex(({ result }, index) => result !== theirs[index])
  if (at < 0 && theirs.length === ours.trail.length) return undefined
  if (at < 0 || !theirs[at]) return `the trail has ${theirs.length} entries, and the engine's has ${ours.trail.length}`
  const { packet, instruction, result } = ours.trail[at]
  const show = (word) => JSON.stringify(rules.unpack(word))
  const place = `entry ${at} (packet ${packet}, ${instruction ? describeDelveInstruction(instruction) : 'no instruction'})`
  return `${place} is\n${show(theirs[at])}, and the engine's is\n${show(result)}`
}

/** Runs seeded transcripts through the engine and through the contract's `preview`, and compares every entry. */
export async function compareRuns({ seed, runs, onProgress = (_) => {} }) {
  const anvil = await startAnvil({ port: 0 })
  try {
    const client = createPublicClient({ transport: http(anvil.rpcUrl, { batch: true, timeout: 120_000 }) })
    const [from] = await client.request({ method: 'eth_accounts' })
    const hash = await client.request({ method: 'eth_sendTransaction', params: [{ from, data: delveBytecode }] })
    const { contractAddress: to } = await client.waitForTransactionReceipt({ hash, pollingInterval: 20 })
    const tally = { entries: 0, bestXp: 0, opcodes: {}, illegal: {}, endings: {}, events: {}, markets: {} }
    const disagreements = []

    async function compare(index) {
      const transcript = generateRun(`${seed}/${index}`)
      const { config, root, words } = transcript
      const data = encodeFunctionData({ abi, args: [delve.codecs.config.encode(config), root, words] })
      const answer = await client.request({ method: 'eth_call', params: [{ to, data }, 'latest'] })
      const problem = findDisagreement(trace(transcript, tally), decodeFunctionResult({ abi, data: answer }))
      if (problem) disagreements.push(`In run ${seed}/${index}, ${problem}`)
    }

    for (let done = 0; done < runs; done += AT_ONCE) {
      onProgress(done)
      await Promise.all(Array.from({ length: Math.min(AT_ONCE, runs - done) }, (_, index) => compare(done + index)))
    }
    return { tally, disagreements }
  } finally {
    await anvil.stop()
  }
}
