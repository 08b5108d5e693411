import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { tryLockFolder } from '../db/tryLockFolder.js'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'
import type { Context } from './runCommand.js'

/** `dev` writes the first once it is ready, and any process with an embedded database the second. */
export const DEV_FILE = 'dev.json'
export const DATABASE_FILE = 'database.json'

export const inDataFolder = ({ settings }: Context, name = ''): string => join(resolve(settings.DATA_DIR), name)

function create(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
  } catch (error) {
    throw new SetupError(`The data folder ${folder} cannot be made (${describeError(error)}). Choose another DATA_DIR.`)
  }
}

/** Takes the data folder until the command ends, unless another process has it. */
export async function tryTakeDataFolder(context: Context): Promise<boolean> {
  const folder = inDataFolder(context)
  create(folder)
  const release = await tryLockFolder(folder)
  if (!release) return false
  // These describe a running process, and a killed one leaves them behind.
  const forget = (): void => {
    for (const name of [DEV_FILE, DATABASE_FILE]) rmSync(join(folder, name), { force: true })
  }
  forget()
  context.defer(release)
  context.defer(forget)
  return true
}

export async function takeDataFolder(context: Context): Promise<void> {
  if (await tryTakeDataFolder(context)) return
  throw new SetupError(
    `The data folder ${inDataFolder(context)} is in use by another Potkeeper. Stop that one, or choose another ` +
      'with --data-dir or DATA_DIR.',
  )
}

/** A reader sees the whole file or none. Only its owner may read it, as these files hold passwords and keys. */
export function writeDataFile(context: Context, name: string, content: string | object): void {
  create(inDataFolder(context))
  const path = inDataFolder(context, name)
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2)
  writeFileSync(`${path}.new`, `${text}\n`, { mode: 0o600, flush: true })
  renameSync(`${path}.new`, path)
}

export function readDataFile<Content>(context: Context, name: string): Content | undefined {
  const path = inDataFolder(context, name)
  if (!existsSync(path)) return undefined
  try {
    return JSON.parse(readFileSync(path, 'utf8'))
  } catch (error) {
    throw new SetupError(`${path} cannot be read: ${describeError(error)}`)
  }
}
