import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { GameEngine } from '../../../engine/index.js'
import { SetupError } from '../../../engine/setupError.js'
import { engineSchema } from '../../config/configSchema.js'
import { importModule } from '../../config/importModule.js'

const looksLikeEngine = (value: unknown): boolean => 'descriptor' in Object(value) || 'applyMove' in Object(value)

/** The engine of a module: its default export, or else the one export that is an engine. */
export async function loadEngine(file: string): Promise<GameEngine> {
  if (!file || !existsSync(file)) throw new SetupError(`--engine names "${file}", and there is no such file.`)
  const exported = Object.entries(await importModule(resolve(file), file)).filter(([, value]) => looksLikeEngine(value))
  const chosen = exported.find(([name]) => name === 'default') ?? exported[0]
  if (!chosen) throw new SetupError(`${file} exports no engine. Make one its default export.`)
  const [name, engine] = chosen
  if (name !== 'default' && exported.some(([, other]) => other !== engine)) {
    const names = exported.map(([name]) => name).join(', ')
    throw new SetupError(`${file} exports several engines: ${names}. Make the one to try its default export.`)
  }
  const { error } = engineSchema.safeParse(engine)
  if (!error) return engine as GameEngine
  const problems = error.issues.map(({ path, message }) => `${[name, ...path].join('.')}: ${message}`)
  throw new SetupError([`${file} does not export a whole engine:`, ...problems].join('\n  '))
}
