import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

const builtMain = fileURLToPath(new URL('../../dist/bin/potkeeper.js', import.meta.url))
const WAIT_MS = 120_000

/** A port that was free a moment ago. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await new Promise((closed) => server.close(closed))
  return port
}

/** The `data` of a GraphQL answer. Throws if it has errors. */
export async function graphql(url, query) {
  const headers = { 'content-type': 'application/json' }
  const { data, errors } = await (await fetch(url, { method: 'POST', headers, body: JSON.stringify({ query }) })).json()
  if (errors) throw new Error(JSON.stringify(errors))
  return data
}

function spawnCli(main, cwd, args, env) {
  const child = spawn(process.execPath, [main, ...args], { cwd, env: { PATH: process.env.PATH, PORT: '0', ...env } })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  let hasEnded = false
  /** Resolves with `{ code, signal, stdout, stderr }`. */
  const exited = once(child, 'close').then(([code, signal]) => {
    hasEnded = true
    return { code, signal, ...output }
  })

  /** The first match in either stream. Throws, with all that was printed, if the process ends without one. */
  async function waitFor(pattern) {
    for (const deadline = Date.now() + WAIT_MS; ; await sleep(20)) {
      const printed = `${output.stdout}\n${output.stderr}`
      const match = pattern.exec(printed)
      if (match) return match
      if (hasEnded || Date.now() > deadline) throw new Error(`potkeeper ${args[0]} never printed ${pattern}:${printed}`)
    }
  }

  return {
    pid: child.pid,
    output,
    exited,
    waitFor,
    /** Where a service listens, once its routes are mounted. */
    url: async () => (await waitFor(/Running [\w, ]+ at (http:\/\/[\d.:]+)/))[1],
    stop(signal = 'SIGTERM') {
      child.kill(signal)
      return exited
    },
  }
}

/**
 * A temporary folder in which the built command runs as it would for a user. It sees no setting but `PORT=0`, `base`
 * and those of each call. `close` stops whatever still runs, and removes the folder.
 *
 * @example
 * const cli = createCli()
 * const { code, stdout } = await cli.run(['deploy', '--json'], { RPC_URL, DEPLOYER_PRIVATE_KEY })
 * const url = await cli.start(['run'], { RPC_URL, HUB_ADDRESS }).url()
 * await cli.close()
 */
export function createCli(base = {}, main = builtMain) {
  const cwd = mkdtempSync(join(tmpdir(), 'potkeeper-'))
  const started = []
  function start(args, env = {}) {
    started.push(spawnCli(main, cwd, args, { ...base, ...env }))
    return started.at(-1)
  }
  const path = (...names) => join(cwd, ...names)
  return {
    cwd,
    path,
    start,
    run: (args, env) => start(args, env).exited,
    /** `dev` on free ports, once it is ready, with the content of `dev.json` as `stack`. */
    async startDev(args = [], env = {}) {
      const dev = start(['dev', '--port', '0', '--chain-port', '0', ...args], env)
      const [, file] = await dev.waitFor(/ {2}(\S*dev\.json)\n/)
      return { ...dev, stack: JSON.parse(readFileSync(file, 'utf8')) }
    },
    async close() {
      await Promise.all(started.map((one) => one.stop()))
      rmSync(cwd, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
