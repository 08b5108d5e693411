import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import * as z from 'zod'
import { packageFile } from '../db/packageFile.js'
import { builtInEngines, findEngine, type GameEngine } from '../engine/index.js'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'
import { defaultPolicy, type KeeperPolicy } from '../workers/duty.js'
import type { PotkeeperConfig } from './defineConfig.js'

export type Config = { engines: readonly GameEngine[]; policy: KeeperPolicy }

const FILE = 'potkeeper.config.ts'

const fn = z.custom((value) => typeof value === 'function', 'must be a function')
const codec = z.object({ encode: fn, decode: fn })
const engine = z.object({
  descriptor: z.object({
    rulesId: z.string().min(1),
    rulesVersion: z.int().min(0).max(0xffff),
    build: z.string().min(1),
  }),
  codecs: z.object({ config: codec, state: codec, move: codec }),
  open: fn,
  enter: fn,
  start: fn,
  applyMove: fn,
  applyRandomness: fn,
  canCancel: fn,
  quoteClaim: fn,
})
const schema = z.strictObject({
  engines: z.array(engine).optional(),
  keeper: z
    .strictObject({
      maxSkips: z.int().min(0).max(100).default(defaultPolicy.maxSkips),
      startDelaySeconds: z.int().min(0).max(86_400).default(defaultPolicy.startDelaySeconds),
    })
    .default(defaultPolicy),
})

async function importConfig(path: string): Promise<unknown> {
  const { createJiti } = await import('jiti')
  // The aliases give the file this very copy of the package, wherever it lies.
  const alias = {
    'potkeeper/engine': packageFile('dist/engine/index.js'),
    potkeeper: packageFile('dist/cli/defineConfig.js'),
  }
  try {
    const jiti = createJiti(import.meta.url, { alias, fsCache: false, interopDefault: false })
    return (await jiti.import<{ default?: unknown }>(path)).default
  } catch (error) {
    throw new SetupError(`${FILE} cannot be loaded: ${describeError(error)}`)
  }
}

/** The optional `potkeeper.config.ts` of a folder, over the defaults. */
export async function loadConfig(folder = '.'): Promise<Config> {
  const path = resolve(folder, FILE)
  const config = existsSync(path) ? await importConfig(path) : {}
  if (config === undefined)
    throw new SetupError(`${FILE} has no default export. Use \`export default defineConfig(…)\`.`)
  const { data, error } = schema.safeParse(config)
  if (error) {
    const problems = error.issues.map(({ path, message }) => `${path.join('.') || 'its default export'}: ${message}`)
    throw new SetupError([`${FILE} is wrong:`, ...problems].join('\n  '))
  }
  // zod's copies of the engines would lack whatever it does not check.
  const own = (config as PotkeeperConfig).engines ?? []
  const twice = own.find((one) => findEngine(own, one.descriptor) !== one)?.descriptor
  if (twice)
    throw new SetupError(`${FILE} has two engines for ${twice.rulesId} version ${twice.rulesVersion}. Keep one.`)
  return {
    engines: [...own, ...builtInEngines.filter(({ descriptor }) => !findEngine(own, descriptor))],
    policy: data.keeper,
  }
}
