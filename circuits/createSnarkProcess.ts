// SPDX-License-Identifier: GPL-3.0-only
import { type ChildProcess, fork } from 'node:child_process'
import pLimit from 'p-limit'
import { circuitFile } from './circuitFile.js'

export type VerifyOrder = { words: readonly bigint[]; proof: readonly bigint[]; signals: readonly bigint[] }
export type ProveOrder = { words: readonly bigint[]; inputs: object; wasm: string; zkey: string }
type Order = ({ kind: 'verify' } & VerifyOrder) | ({ kind: 'prove' } & ProveOrder)
type Reply = { result: unknown } | { failure: string }

export type SnarkOptions = {
  /** How long the process may be idle before it ends, and gives its memory back. 30 s by default. */
  idleMs?: number
  /** How long one order may take before its process is taken to have hung. Five minutes by default. */
  timeoutMs?: number
}

export type SnarkProcess = {
  /** Orders run one at a time. If the process dies or hangs, the order is tried once more in a new one. */
  run<Result>(order: Order, signal?: AbortSignal): Promise<Result>
  /** Rejects every order that is not done, and waits for the process to end. */
  close(): Promise<void>
}

type Child = { process: ChildProcess; ended: Promise<string> }

function startChild(): Child {
  // It gets none of our environment, which holds keys, and what it prints goes nowhere. Secrets cross only the channel.
  const child = fork(circuitFile('snarkMain.mjs'), {
    env: {},
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(`failed (${error.message})`))
    child.on('exit', (code, signal) => resolve(signal ? `was killed by ${signal}` : `exited with code ${code}`))
  })
  // An order's timer is what keeps the parent alive, so an idle child does not.
  child.unref()
  child.channel?.unref()
  return { process: child, ended }
}

/** Settles as `work` does, or rejects as soon as `signal` aborts. */
function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason)
    signal?.addEventListener('abort', abort, { once: true })
    if (signal?.aborted) abort()
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort))
  })
}

/**
 * Runs snarkjs in a child process, which starts at the first order. A thread would not do: snarkjs starts threads of
 * its own and cannot be interrupted, and its WebAssembly memory never shrinks.
 */
export function createSnarkProcess(
  name: string,
  { idleMs = 30_000, timeoutMs = 300_000 }: SnarkOptions = {},
): SnarkProcess {
  const inTurn = pLimit(1)
  let child: Child | undefined
  let idleTimer: NodeJS.Timeout | undefined
  let isClosed = false

  async function stop(): Promise<void> {
    clearTimeout(idleTimer)
    const stopping = child
    if (!stopping) return
    stopping.process.ref()
    stopping.process.kill('SIGKILL')
    await stopping.ended
    if (child === stopping) child = undefined
  }

  /** The reply, or why there was none. */
  async function ask(order: Order, signal: AbortSignal | undefined): Promise<Reply | string> {
    clearTimeout(idleTimer)
    child ??= startChild()
    const { process, ended } = child
    let settle: (outcome: Reply | string) => void = () => {}
    const outcome = new Promise<Reply | string>((resolve) => {
      settle = resolve
    })
    const abort = (): void => settle('was aborted')
    const timer = setTimeout(settle, timeoutMs, `gave no answer in ${timeoutMs} ms`)
    signal?.addEventListener('abort', abort)
    process.once('message', settle)
    // A child that cannot take the order has ended, and `ended` says why.
    if (process.connected) process.send(order, () => {})
    const reply = await Promise.race([outcome, ended])
    clearTimeout(timer)
    signal?.removeEventListener('abort', abort)
    // After a failure snarkjs may have left files open.
    if (typeof reply === 'string' || 'failure' in reply) await stop()
    else idleTimer = setTimeout(() => inTurn(stop), idleMs).unref()
    return reply
  }

  async function perform(order: Order, signal: AbortSignal | undefined): Promise<unknown> {
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted()
      if (isClosed) throw new Error(`The ${name} is closed.`)
      const reply = await ask(order, signal)
      if (typeof reply === 'string') {
        if (attempt > 1 && !isClosed) throw new Error(`The ${name}'s process ${reply}, at its second try.`)
      } else if ('failure' in reply) throw new Error(`The ${name} failed: ${reply.failure}.`)
      else return reply.result
    }
  }

  return {
    run: <Result>(order: Order, signal?: AbortSignal) =>
      unlessAborted(inTurn(perform, order, signal), signal) as Promise<Result>,
    async close() {
      isClosed = true
      await stop()
    },
  }
}
