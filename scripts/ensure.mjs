// Installs and builds whatever is missing or out of date, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))

/** @param {string[]} files */
function fingerprint(files) {
  const hash = createHash('sha256')
  for (const file of files.sort()) hash.update(file).update(readFileSync(file))
  return hash.digest('hex')
}

/** @param {string} file */
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'))

/** npm records what it installed, whoever ran it. Optional packages are for other platforms. */
function isInstalled() {
  if (!existsSync('node_modules/.package-lock.json')) return false
  const installed = readJson('node_modules/.package-lock.json').packages
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, wanted]) => path === '' || wanted.optional || installed[path]?.version === wanted.version,
  )
}

/** @param {string} doing @param {string} command */
function run(doing, command) {
  console.error(`${doing}…`)
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] })
  if (status === 0) return
  console.error(`\`${command}\` failed. Its own message is above.`)
  process.exit(1)
}

if (!isInstalled()) run('Installing packages', 'npm ci --include=dev --ignore-scripts --no-audit --no-fund')

const sources = [...readJson('tsconfig.json').include, 'console']
  .filter((folder) => existsSync(folder))
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => /\.(tsx?|css|html|svg)$/.test(file) && !file.endsWith('.test.ts'))
const tools = ['tsconfig.json', 'console/tsconfig.json', 'scripts/bundle.mjs', 'scripts/bundleConsole.mjs']
const wanted = fingerprint([...sources, ...tools, 'package-lock.json'])
const stamp = 'dist/.sources'
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  run('Building', 'node scripts/build.mjs')
  writeFileSync(stamp, wanted)
}
