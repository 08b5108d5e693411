import { existsSync } from 'node:fs'
import { parse } from 'dotenv'
import { readTextFile } from '../devnet/readTextFile.js'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'

export type Environment = Record<string, string | undefined>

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
