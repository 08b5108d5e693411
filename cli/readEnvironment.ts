import { existsSync, readFileSync } from 'node:fs'
import { parse } from 'dotenv'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'

export type Environment = Record<string, string | undefined>

/** A file that a person wrote. Windows PowerShell saves UTF-16, with a byte order mark. */
export function readTextFile(path: string): string {
  const bytes = readFileSync(path)
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)]
  return new TextDecoder(encoding).decode(bytes)
}

/** The process's environment, over the `.env` in the working folder. Names in the file may have any letter case. */
export function readEnvironment(): Environment {
  if (!existsSync('.env')) return process.env
  try {
    const fromFile = Object.entries(parse(readTextFile('.env'))).map(([name, value]) => [name.toUpperCase(), value])
    return { ...Object.fromEntries(fromFile), ...process.env }
  } catch (error) {
    throw new SetupError(`.env cannot be read: ${describeError(error)}`)
  }
}
