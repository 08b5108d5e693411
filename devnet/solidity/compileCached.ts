import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { CompiledContract } from './checkContract.js'
import { compileContract, type Sources, solcSettings, type Target } from './compileContract.js'
import { findSource } from './findSource.js'
import { readText } from './readText.js'

/** A new import changes the file that has it, so the last compilation's `names` are enough to notice any change. */
type Entry = { names: string[]; seal: string; contract: CompiledContract }

const hash = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex')

/** It covers the result too, so that a damaged entry is never deployed. */
function seal(sources: Sources, contract: CompiledContract): string {
  const { version } = createRequire(import.meta.url)('solc/package.json')
  return hash([version, solcSettings, [...sources], contract])
}

function readIfFresh(entryFile: string, { file }: Target): CompiledContract | undefined {
  try {
    const entry: Entry = JSON.parse(readFileSync(entryFile, 'utf8'))
    const sources = new Map(entry.names.map((name) => [name, readText(findSource(name, file) ?? name)]))
    return seal(sources, entry.contract) === entry.seal ? entry.contract : undefined
  } catch {
    // No entry, half of one, or a source that has gone. Compiling will say what is wrong, if anything is.
    return undefined
  }
}

/** Compiles a contract unless `folder` has it from the same sources, compiler and settings. One entry is kept of each. */
export async function compileCached(target: Target, folder: string): Promise<CompiledContract> {
  const entryFile = join(folder, `${hash(target)}.json`)
  const cached = readIfFresh(entryFile, target)
  if (cached) return cached

  const { contract, sources } = await compileContract(target)
  const entry: Entry = { names: [...sources.keys()], seal: seal(sources, contract), contract }
  mkdirSync(folder, { recursive: true })
  writeFileSync(entryFile, JSON.stringify(entry))
  return contract
}
