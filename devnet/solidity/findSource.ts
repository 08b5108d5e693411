import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, isAbsolute, join } from 'node:path'

/** Imports under this prefix are always of this very copy of the package, wherever the importing file lies. */
export const OWN_CONTRACTS = 'potkeeper/contracts/'

/**
 * The file behind a name that solc asks for, while it compiles `entry`. solc has already joined a relative import to
 * the name of its importer, so a name is either an absolute path or inside a package.
 */
export function findSource(name: string, entry: string): string | undefined {
  if (isAbsolute(name)) return name
  const manifest = createRequire(import.meta.url).resolve('potkeeper/package.json')
  if (name.startsWith(OWN_CONTRACTS)) return join(dirname(manifest), 'contracts/src', name.slice(OWN_CONTRACTS.length))
  // Not `resolve` itself: a package's `exports` seldom list its Solidity. Our contracts have imports of their own.
  const folders = [entry, manifest].flatMap((from) => createRequire(from).resolve.paths(name) ?? [])
  return folders.map((folder) => join(folder, name)).find((file) => existsSync(file))
}
