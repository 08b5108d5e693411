// Packs the built engine alone, as potkeeper-engine, and prints the tarball's path. The argument is a folder for it.
import { execSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const destination = resolve(process.env.INIT_CWD ?? '.', process.argv[2] ?? '.')
const { version, engines, dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

const manifest = {
  name: 'potkeeper-engine',
  version,
  description: "Potkeeper's game engines, replay, ABIs and Solidity interfaces, for browsers and servers.",
  license: 'MIT',
  type: 'module',
  sideEffects: false,
  engines,
  types: './dist/index.d.ts',
  exports: {
    '.': { types: './dist/index.d.ts', default: './dist/index.js' },
    './contracts/*': './contracts/*',
    './package.json': './package.json',
  },
  dependencies: Object.fromEntries(
    ['@noble/hashes', 'microdiff', 'poseidon-lite', 'viem', 'zod'].map((name) => [name, dependencies[name]]),
  ),
}

/** From the checkout to the package. Solidity lies where it is imported from, as forge reads no `exports`. */
const contents = {
  'dist/engine': 'dist',
  'contracts/src/interfaces': 'contracts/interfaces',
  'contracts/src/games/PvpLiveness.sol': 'contracts/games/PvpLiveness.sol',
  'engine/README.md': 'README.md',
  LICENSE: 'LICENSE',
}

/** The build leaves the output of a deleted source in dist/. @param {string} path */
function isCurrent(path) {
  const [, source] = /^dist[\\/](.*?)\.(js|d\.ts)$/.exec(relative(root, path)) ?? []
  return !source || existsSync(join(root, `${source}.ts`))
}

const stage = mkdtempSync(join(tmpdir(), 'potkeeper-engine-'))
try {
  for (const [from, to] of Object.entries(contents)) {
    cpSync(join(root, from), join(stage, to), { recursive: true, filter: isCurrent })
  }
  writeFileSync(join(stage, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
  const [{ filename }] = JSON.parse(execSync('npm pack . --json', { cwd: stage, encoding: 'utf8' }))
  mkdirSync(destination, { recursive: true })
  cpSync(join(stage, filename), join(destination, filename))
  console.log(join(destination, filename))
} finally {
  rmSync(stage, { recursive: true, force: true })
}
