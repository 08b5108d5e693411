// Fails if schema.graphql would break a client of the last release. With --release it then makes today's schema the
// released one. Two paths, of a released schema and a current one, stand in for the project's.
import { readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { findSchemaBreaks } from './findSchemaBreaks.mjs'

/** @param {string} path */
const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url))

try {
  const { values, positionals } = parseArgs({ options: { release: { type: 'boolean' } }, allowPositionals: true })
  const [releasedPath = inProject('test/schema/released.graphql'), currentPath = inProject('schema.graphql')] =
    positionals
  const current = readFileSync(currentPath, 'utf8')
  const breaks = findSchemaBreaks(readFileSync(releasedPath, 'utf8'), current)
  if (breaks.length > 0) {
    console.error(`${currentPath} would break clients of the last release:\n\n${breaks.join('\n')}\n`)
    console.error('Keep what was released, mark it @deprecated, and add the new beside it.')
    process.exitCode = 1
  } else if (values.release) {
    writeFileSync(releasedPath, current)
    console.log(`Wrote ${releasedPath}. Commit it with the release.`)
  }
} catch (error) {
  console.error(`The schemas cannot be compared: ${error.message}`)
  process.exitCode = 2
}
