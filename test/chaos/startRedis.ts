import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { freePort } from '../support/cli.js'

/** A Redis that can be flushed, stopped and started again on the same port. It saves only when told to. */
export async function startRedis(folder) {
  const port = String(await freePort())
  const command = (...words) => promisify(execFile)('redis-cli', ['-p', port, ...words])
  let server, exited
  const kill = () => server.kill('SIGKILL')

  async function start() {
    server = spawn('redis-server', ['--bind', '127.0.0.1', '--port', port, '--dir', folder, '--save', ''])
    exited = once(server, 'exit')
    process.once('exit', kill)
    await new Promise((resolve, reject) => {
      createInterface(server.stdout).on('line', (line) => line.includes('Ready to accept') && resolve())
      exited.then(() => reject(new Error('Redis did not start')), reject)
    })
  }

  await start()
  return {
    url: `redis://127.0.0.1:${port}`,
    start,
    flush: () => command('flushall'),
    save: () => command('save'),
    async stop() {
      process.off('exit', kill)
      kill()
      await exited
    },
  }
}
