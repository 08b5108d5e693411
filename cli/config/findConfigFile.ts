import { readdirSync } from 'node:fs'
import { SetupError } from '../../engine/setupError.js'

const readable = /\.m?[jt]s$/
/** Wider than what can be read: a file that was meant as the config must never be passed over. */
const meant = /^potkeeper\.config\.([cm]?[jt]sx?|json[5c]?|ya?ml|toml|ts\.txt)$/i

/** The name of a folder's config file, if it has one. */
export function findConfigFile(folder: string): string | undefined {
  const [name, ...others] = readdirSync(folder)
    .filter((entry) => meant.test(entry))
    .sort()
  if (others.length > 0) throw new SetupError(`${[name, ...others].join(' and ')} lie side by side. Keep one.`)
  if (name && !readable.test(name))
    throw new SetupError(`${name} cannot be read. The config is a module named potkeeper.config.ts, .mts, .js or .mjs.`)
  return name
}
