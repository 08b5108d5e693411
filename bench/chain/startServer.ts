import { fork } from 'node:child_process'
import { once } from 'node:events'
import type { LaidBlock, Shape } from './layOutChain.js'

export type ServerOptions = { recordingPath: string; shape: Shape; delayMs: number }

/** `reset` takes the head back to the end of the history, and zeroes the counts. `mine` adds a block. */
export type Order = 'reset' | 'mine' | 'report'
export type Report = {
  port: number
  block: number
  position: number
  step: LaidBlock['step']
  calls: Record<string, number>
}
export type Server = { port: number; order(order: Order): Promise<Report>; stop(): void }

export async function startServer(options: ServerOptions): Promise<Server> {
  const child = fork('bench/chain/serverMain.ts', [JSON.stringify(options)], {
    execArgv: ['--import', 'jiti/register'],
  })
  const died = once(child, 'exit').then(() => Promise.reject(new Error('The RPC server ended')))
  died.catch(() => {})
  const nextReport = async (): Promise<Report> => (await Promise.race([once(child, 'message'), died]))[0]
  const { port } = await nextReport()
  return {
    port,
    order(order) {
      child.send(order)
      return nextReport()
    },
    stop: () => child.disconnect(),
  }
}
