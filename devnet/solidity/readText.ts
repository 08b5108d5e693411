import { readFileSync, statSync } from 'node:fs'
import { describeError } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'

/** Room for an artifact that holds its syntax tree. */
const MAX_MEGABYTES = 32

/** A source or an artifact, without its byte-order mark. */
export function readText(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    if (!stats?.isFile()) throw new Error(stats ? 'it is not a file' : 'there is no such file')
    if (stats.size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is over ${MAX_MEGABYTES} MB`)
    const bytes = readFileSync(file)
    // Windows PowerShell redirects output as UTF-16.
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes)
  } catch (error) {
    throw new SetupError(`${file} cannot be read: ${describeError(error)}.`)
  }
}
