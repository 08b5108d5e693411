import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { afterAll, describe, expect, it } from 'vitest'

const scratch = mkdtempSync(join(tmpdir(), 'potkeeper-install-'))
afterAll(() => rmSync(scratch, { recursive: true, force: true }))

// npm's own variables would point a nested npm back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/i.test(name)),
)
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout

async function pack() {
  const [{ filename }] = JSON.parse(await run('.', 'npm', 'pack', '--json', '--pack-destination', scratch))
  return join(scratch, filename)
}

describe('installed outside the checkout', { timeout: 600_000 }, () => {
  it.each([
    ['a tarball', pack],
    ['a git URL', async () => `git+${pathToFileURL(process.cwd())}`],
  ])('from %s, it runs `potkeeper dev` and exports the engine', async (name, source) => {
    const app = join(scratch, name)
    mkdirSync(app)
    writeFileSync(join(app, 'package.json'), '{ "private": true, "type": "module" }')
    await run(app, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', await source())

    const script = "import { bones } from 'potkeeper/engine'; console.log(bones.descriptor.rulesId)"
    expect(await run(app, process.execPath, '--input-type=module', '-e', script)).toBe('bones\n')

    const dev = spawn('node_modules/.bin/potkeeper', ['dev', '--port', '0', '--chain-port', '0'], {
      cwd: app,
      env: { PATH: env.PATH, LOG_LEVEL: 'error' },
      stdio: ['ignore', 'ignore', 'inherit'],
    })
    const exited = once(dev, 'exit')
    try {
      const devFile = join(app, '.potkeeper', 'dev.json')
      await expect.poll(() => existsSync(devFile) || dev.exitCode !== null).toBe(true)
      const { graphqlUrl } = JSON.parse(readFileSync(devFile, 'utf8'))
      const query = encodeURIComponent('{ replayDivergences { totalCount } }')
      const divergences = async () =>
        (await (await fetch(`${graphqlUrl}?query=${query}`)).json()).data.replayDivergences.totalCount
      await expect.poll(divergences).toBeGreaterThan(0)
    } finally {
      dev.kill('SIGTERM')
    }
    expect(await exited).toEqual([0, null])
  })
})
