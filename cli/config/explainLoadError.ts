import { dirname, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { packageFile } from '../../db/packageFile.js'
import { describeError, printable } from '../../engine/printable.js'

/** A stack frame, or the line that jiti adds to a syntax error. */
const location = /^\s*(?:at (?:async )?(?:[^(\n]*\()?)?((?:file:\/\/|\/|[A-Z]:[\\/]).*?):(\d+):\d+\)?$/gm

/** Why the module at `path` failed to load, after the line of the user's own code at which it did, if that is known. */
export function explainLoadError(error: unknown, path: string): string {
  if (!(error instanceof Error)) return describeError(error)
  const cause = printable(error.message.replace(location, '').replace(/\nRequire stack:.*/s, ''), 600).trim()
  for (const [, found = '', line] of error.stack?.matchAll(location) ?? []) {
    const file = found.startsWith('file:') ? fileURLToPath(found) : found
    if (relative(path, file) === '') return `line ${line}: ${cause}`
    const shown = relative(dirname(path), file)
    if (!shown.includes('node_modules') && !file.startsWith(packageFile('dist')))
      return `${shown}, line ${line}: ${cause}`
  }
  return cause
}
