import { startRpcProxy } from '../faults/startRpcProxy.js'
import { createCli } from '../support/cli.js'
import { startRedis } from './startRedis.js'

const WORKERS = 3
/** No reorg is this deep. */
export const FINALITY_BLOCKS = 6

/** The built command as an operator runs it: one indexer, and three workers that all hold the same keys. */
export async function startFleet({ chain, databaseUrl, keys }) {
  const cli = createCli({
    HUB_ADDRESS: chain.hub,
    DATABASE_URL: databaseUrl,
    POLL_INTERVAL_MS: '100',
    LEASE_SECONDS: '2',
    FINALITY_BLOCKS: String(FINALITY_BLOCKS),
    LOG_LEVEL: process.env.TEST_LOG_LEVEL ?? 'info',
  })
  const redis = await startRedis(cli.cwd)
  const runs = []
  const crashes = []

  function run(name, role, env, restart) {
    const started = { name, isDoomed: false, ...cli.start(['run', '--roles', role], env) }
    runs.push(started)
    void started.exited.then(({ code, signal, stderr }) => {
      if (started.isDoomed) return
      // To a process that is only starting, a Redis that is away is a wrong setting. A supervisor would try again.
      if (code === 2 && stderr.includes('Check REDIS_URL')) restart()
      else crashes.push(`${name} ended by itself, with ${code ?? signal}: ${stderr.slice(-1000)}`)
    })
    return started
  }

  async function createWorker(index) {
    const proxy = await startRpcProxy(chain.rpcUrl)
    const env = { RPC_URL: proxy.url, REDIS_URL: redis.url, KEEPER_PRIVATE_KEY: keys.join() }
    let current, hasReadKey
    proxy.fault = (request, forward) => {
      proxy.requests.length = 0
      hasReadKey ||= request.method === 'eth_getTransactionCount'
      return request.method === 'eth_sendRawTransaction' ? worker.onSend?.(() => forward(request)) : undefined
    }
    const worker = {
      proxy,
      /** May answer a broadcast in the node's place, as a proxy's `fault` does. */
      onSend: undefined,
      /** Whether it has got as far as its work. */
      isUp: () => hasReadKey && !current.isDoomed,
      start() {
        hasReadKey = false
        current = run(`Worker ${index + 1}`, 'workers', env, worker.start)
        return current
      },
      /** Returns what lets it go on. */
      freeze() {
        const frozen = current
        void frozen.stop('SIGSTOP')
        return () => void frozen.stop('SIGCONT')
      },
      kill() {
        current.isDoomed = true
        return current.stop('SIGKILL')
      },
    }
    return worker
  }

  const workers = await Promise.all(Array.from({ length: WORKERS }, (_, index) => createWorker(index)))
  async function stop() {
    for (const one of runs) one.isDoomed = true
    await Promise.all(runs.map((one) => one.stop('SIGKILL')))
    for (const { proxy } of workers) proxy.stop()
    await redis.stop()
    await cli.close()
  }

  const first = [run('The indexer', 'indexer', { RPC_URL: chain.rpcUrl }), ...workers.map((worker) => worker.start())]
  await Promise.all(first.map((one) => one.url())).catch(async (error) => {
    await stop()
    throw error
  })
  return {
    redis,
    workers,
    crashes,
    logs: () => runs.map(({ name, pid, output }) => `== ${name}, process ${pid}\n${output.stderr}`).join('\n'),
    stop,
  }
}
