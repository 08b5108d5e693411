import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

// Resolving the package by its own name works alike from the sources, from dist/ and once installed.
const root = dirname(createRequire(import.meta.url).resolve('potkeeper/package.json'))

/** The path of a file that ships with the package, such as `migrations` or `schema.graphql`. */
export function packageFile(path: string): string {
  return join(root, path)
}
