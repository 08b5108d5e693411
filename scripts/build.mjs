// Compiles the sources into dist/. `npm run typecheck` checks the types: leaving that out here keeps a first start short.
import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { bundle } from './bundle.mjs'
import { bundleConsole } from './bundleConsole.mjs'

const root = fileURLToPath(new URL('..', import.meta.url))
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc')
// Standard output belongs to the command that follows the build.
const { status } = spawnSync(process.execPath, [tsc, '--noCheck'], { cwd: root, stdio: ['ignore', 2, 2] })
if (status !== 0) process.exit(status ?? 1)
await Promise.all([bundle(root), bundleConsole(root)])
