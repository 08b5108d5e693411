import { statSync } from 'node:fs'
import { describeError } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'
import { readTextFile } from '../readTextFile.js'

/** Room for an artifact that holds its syntax tree. */
const MAX_MEGABYTES = 32

/** A source or an artifact, without its byte-order mark. */
export function readText(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    if (!stats?.isFile()) throw new Error(stats ? 'it is not a file' : 'there is no such file')
    if (stats.size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is over ${MAX_MEGABYTES} MB`)
    return readTextFile(file)
  } catch (error) {
    throw new SetupError(`${file} cannot be read: ${describeError(error)}.`)
  }
}
