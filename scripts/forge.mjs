// Runs forge's own binary. The npm wrapper exits 0 when tests fail.
import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'

/**
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function forge(args, options = {}) {
  const arch = process.arch === 'x64' ? 'amd64' : process.arch
  const file = process.platform === 'win32' ? 'forge.exe' : 'forge'
  const binary = createRequire(import.meta.url).resolve(`@foundry-rs/forge-${process.platform}-${arch}/bin/${file}`)
  return spawnSync(binary, args, { cwd: new URL('..', import.meta.url), stdio: 'inherit', ...options })
}

if (process.argv[1] === fileURLToPath(import.meta.url)) process.exit(forge(process.argv.slice(2)).status ?? 1)
