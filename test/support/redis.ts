import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { tmpdir } from 'node:os'
import { freePort } from './cli.js'

/** A redis-server of the test's own, which saves nothing. */
export async function startRedis(args = [], port = undefined) {
  port ??= await freePort()
  const child = spawn('redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', '', ...args], { cwd: tmpdir() })
  const exited = once(child, 'close')
  let printed = ''
  await new Promise((ready, reject) => {
    exited.then(() => reject(new Error(`redis-server ended: ${printed}`)), reject)
    child.stdout.on('data', (text) => {
      printed += text
      if (printed.includes('Ready to accept')) ready()
    })
  })
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    async stop() {
      child.kill()
      await exited
    },
  }
}
