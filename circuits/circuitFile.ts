// SPDX-License-Identifier: GPL-3.0-only
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** The path of a file in circuits/, alike from the sources, from dist/, from the bundle and once installed. */
export function circuitFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('potkeeper/package.json')), 'circuits', path)
}
