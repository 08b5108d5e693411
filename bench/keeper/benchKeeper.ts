import type { Results } from '../results.js'
import { measureBurst } from './measureBurst.js'
import { measureGas, PAYMENTS } from './measureGas.js'
import { type IdleCost, measureIdle, REAL_LOBBIES } from './measureIdle.js'
import { measureLatency } from './measureLatency.js'
import { BLOCK_GAS, BLOCK_SECONDS } from './startChain.js'
import { withStage } from './withStage.js'

const fullSizes = { duties: 850, crowd: 10_000, burst: 1000, sample: 20, idle: 100_000, idleBlocks: 35 }
const smallSizes = { duties: 136, crowd: 1000, burst: 100, sample: 3, idle: 5000, idleBlocks: 5 }

type Part = (sizes: typeof fullSizes, results: Results) => Promise<void>

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)
const figure = (count: number): string => count.toLocaleString('en-US')

const latency =
  (name: string, hasCrowd: boolean): Part =>
  async ({ duties, crowd }, results) => {
    const { latencies, refundBlocks } = await withStage((stage) =>
      measureLatency(stage, { duties, crowd: hasCrowd ? crowd : 0 }),
    )
    const rowOf = (duty: string) => {
      const delays = latencies.filter(({ kind }) => duty === 'all' || kind === duty).map(({ blocks }) => blocks)
      const upTo = (limit: number): number => delays.filter((blocks) => blocks <= limit).length
      return {
        duty,
        count: delays.length,
        'same block': upTo(0),
        '1 later': upTo(1) - upTo(0),
        '2 later': upTo(2) - upTo(1),
        more: delays.length - upTo(2),
        most: Math.max(...delays),
        '% within 2': (100 * upTo(2)) / delays.length,
      }
    }
    const during = hasCrowd ? `, in the ${refundBlocks} blocks that it took to refund a lobby of ${figure(crowd)}` : ''
    const kinds = [...new Set(latencies.map(({ kind }) => kind))].sort()
    results.table(`Blocks from legal to mined${during} (the aim: 99% within 2)`, [...kinds, 'all'].map(rowOf))
    results.figure(`${name}Duties`, latencies.length)
    results.figure(`${name}PercentWithinTwoBlocks`, rowOf('all')['% within 2'])
    results.figure(`${name}RefundBlocks`, refundBlocks)
  }

const burst: Part = async ({ burst: lobbies, sample }, results) => {
  const { loop, keeper } = await withStage((stage) => measureBurst(stage, { lobbies, sample }))
  const scale = lobbies / sample
  const scaled = { lobbies, seconds: loop.seconds * scale, blocks: loop.blocks * scale, transactions: lobbies }
  results.table('Forfeits that fall due in one block (the aim: 10 times as fast)', [
    { sender: 'a viem loop', ...loop },
    { sender: 'a viem loop, scaled', ...scaled },
    { sender: 'the keeper', ...keeper },
  ])
  results.figure('burstSeconds', keeper.seconds)
  results.figure('burstSpeedup', scaled.seconds / keeper.seconds)
}

const gas: Part = async (_, results) => {
  const rows = []
  for (const kind of ['refunds', 'claims'] as const) {
    for (const isEmpty of [false, true]) {
      const measured = await withStage((stage) => measureGas(stage, { kind, isEmpty }))
      const saved = 100 * (1 - measured.batched / measured.singly)
      const payments = kind === 'refunds' ? 'refunds in one lobby' : 'Bones claims in as many lobbies'
      const balances = isEmpty ? 'empty' : 'not empty'
      rows.push({ payments: `${PAYMENTS} ${payments}`, "players' balances": balances, ...measured, '% saved': saved })
      results.figure(`${kind}${isEmpty ? 'ToEmpty' : ''}PercentGasSaved`, saved)
    }
  }
  results.table('Gas, sent singly and by the keeper (the aims: 50% of refunds, 20% of claims)', rows)
}

const idle: Part = async ({ idle: lobbies, idleBlocks: blocks }, results) => {
  const costs = await withStage((stage) => measureIdle(stage, { lobbies, blocks }))
  const row = (name: string, read: (cost: IdleCost) => number) => ({
    'for each block': name,
    ...Object.fromEntries(costs.map((cost) => [`${figure(cost.lobbies)} lobbies`, read(cost)])),
  })
  const callRows = (['indexer', 'workers'] as const).flatMap((role) =>
    [...new Set(costs.flatMap((cost) => Object.keys(cost[`${role}Calls`])))].map((method) =>
      row(`${role}: ${method}`, (cost) => cost[`${role}Calls`][method] ?? 0),
    ),
  )
  const work = {
    RpcCalls: (cost: IdleCost) => sum([cost.indexerCalls, cost.workersCalls].flatMap(Object.values)),
    Statements: (cost: IdleCost) => cost.statements,
    Rows: (cost: IdleCost) => cost.rows,
    Buffers: (cost: IdleCost) => cost.buffers,
    SqlMs: (cost: IdleCost) => cost.sqlMs,
    WorkersCpuMs: (cost: IdleCost) => cost.cpuMs,
  }
  results.table(
    `Live lobbies with nothing due, over ${blocks} blocks (${REAL_LOBBIES} are on chain; the rest are copies of their rows)`,
    [
      ...callRows,
      ...Object.entries(work).map(([name, read]) => row(name.replace(/\B[A-Z]/g, ' $&').toLowerCase(), read)),
    ],
  )
  for (const { lobbies, solvencyMs } of costs) results.figure(`idle${lobbies}SolvencyCheckMs`, solvencyMs)
  for (const [name, read] of Object.entries(work))
    for (const cost of costs) results.figure(`idle${cost.lobbies}${name}`, read(cost))
}

const parts = { flow: latency('flow', false), crowd: latency('crowd', true), burst, gas, idle }

export const partNames = Object.keys(parts)

export async function benchKeeper(options: { parts: string[]; isSmall: boolean }, results: Results): Promise<void> {
  console.log(`Blocks of ${figure(BLOCK_GAS)} gas every ${BLOCK_SECONDS} s; one indexer, and one worker with one key`)
  for (const [name, part] of Object.entries(parts)) {
    if (!options.parts.includes(name)) continue
    console.error(`Measuring ${name}…`)
    await part(options.isSmall ? smallSizes : fullSizes, results)
  }
}
