import { closeSync, copyFileSync, existsSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Logger } from 'pino'
import { numberToHex } from 'viem'
import { createRpc } from '../chain/createRpc.js'
import { SetupError } from '../engine/setupError.js'
import { awaitLastChain, checkPort } from './chainPort.js'
import { type Anvil, startAnvil } from './startAnvil.js'

const SAVE_EVERY_SECONDS = 15
/** States kept for calls at old blocks, and so the deepest `anvil_reorg`. Each is a copy of the whole state. */
const STATES_KEPT = 256
/** How far back the `blockhash` opcode reaches. */
const BLOCKHASH_WINDOW = 256

/** The time of a saved chain's last block, which opens the file. */
function savedTime(path: string): number | undefined {
  if (!existsSync(path)) return undefined
  const [file, start] = [openSync(path, 'r'), Buffer.alloc(1024)]
  readSync(file, start)
  closeSync(file)
  return Number(/"timestamp":"(0x\w+)"/.exec(start.toString())?.[1] ?? 0)
}

/** anvil forgets two things when it loads a chain: its clock, and the hashes that `blockhash` should give. */
async function mendReloaded({ rpcUrl }: Anvil, lastTime: number, log: Logger): Promise<void> {
  const rpc = createRpc({ urls: [rpcUrl], log })
  try {
    if (lastTime > Date.now() / 1000) await rpc.request('evm_setTime', [lastTime + 1])
    // Past that window, the randomness provider reads an open request's hash from EIP-2935, which is saved.
    await rpc.request('anvil_mine', [numberToHex(BLOCKHASH_WINDOW), '0x0'])
  } finally {
    rpc.close()
  }
}

/** anvil with a block every second and at every transaction, resumed from `folder`. */
export async function startDevChain({
  port,
  folder,
  log,
}: {
  port: number
  folder: string
  log: Logger
}): Promise<Anvil> {
  const portFile = join(folder, 'chain.port')
  await awaitLastChain(portFile)
  await checkPort(port)
  const [state, lastGood] = [join(folder, 'chain.json'), join(folder, 'chain.last-start.json')]
  const saving = ['--state', state, '--state-interval', String(SAVE_EVERY_SECONDS)]
  const args = ['--block-time', '1', '--mixed-mining', '--prune-history', String(STATES_KEPT), ...saving]

  async function start(): Promise<Anvil> {
    const lastTime = savedTime(state)
    const anvil = await startAnvil({ port, args })
    writeFileSync(portFile, new URL(anvil.rpcUrl).port)
    if (lastTime === undefined) return anvil
    copyFileSync(state, lastGood)
    await mendReloaded(anvil, lastTime, log)
    return anvil
  }

  const anvil = await start().catch((error) => {
    // anvil writes the file in place, so a kill can leave half of it.
    if (!(error instanceof SetupError && error.message.includes('--state'))) throw error
    copyFileSync(state, `${state}.damaged`)
    const remedy = existsSync(lastGood) ? 'goes back to how the last run found it' : 'starts afresh'
    log.warn(`${state} is damaged, and is kept as chain.json.damaged. The chain ${remedy}.`)
    if (existsSync(lastGood)) copyFileSync(lastGood, state)
    else rmSync(state)
    return start()
  })
  return { ...anvil, stop: () => anvil.stop().then(() => rmSync(portFile, { force: true })) }
}
