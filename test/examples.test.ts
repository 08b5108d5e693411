import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, sep } from 'node:path'
import ts from 'typescript'
import { describe, expect, it } from 'vitest'

const example = join('examples', 'connect-four')
const { dependencies, devDependencies } = JSON.parse(readFileSync(join(example, 'package.json'), 'utf8'))
const declared = { ...dependencies, ...devDependencies }
const ours = JSON.parse(readFileSync('package.json', 'utf8'))

function sourcesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : sourcesIn(join(folder, entry.name))
    return /\.([cm]?[jt]s|sol)$/.test(entry.name) ? join(folder, entry.name) : []
  })
}

function importsOf(file, source) {
  if (file.endsWith('.sol')) return Array.from(source.matchAll(/\bimport\b[^"';]*["'](.*?)["']/g), ([, name]) => name)
  return ts.preProcessFile(source, true, true).importedFiles.map(({ fileName }) => fileName)
}

/** Node itself decides, by the `exports` of our package.json. */
function isExported(name) {
  try {
    return existsSync(createRequire(import.meta.url).resolve(name))
  } catch {
    return false
  }
}

function privateImports(file, source) {
  return importsOf(file, source).filter((name) => {
    if (name.startsWith('.')) return !join(dirname(file), name).startsWith(example + sep)
    const [from] = name.split('/')
    return from === 'potkeeper' ? !isExported(name) : !name.startsWith('node:') && !(from in declared)
  })
}

describe('the Connect Four example', () => {
  it('imports only its own files, what it declares, and our public exports', () => {
    const sources = sourcesIn(example).map((file) => [file, readFileSync(file, 'utf8')])
    expect(sources.flatMap(([file, source]) => importsOf(file, source))).toEqual(
      expect.arrayContaining(['potkeeper', 'potkeeper/engine', 'potkeeper/contracts/games/PvpLiveness.sol']),
    )
    expect(sources.flatMap(([file, source]) => privateImports(file, source))).toEqual([])
  })

  it.each([
    ['a.ts', "import { bones } from '../../engine/index.js'"],
    ['a.ts', "import type { Seat } from 'potkeeper/dist/engine/games/twoSeats.js'"],
    ['a.ts', "await import('zod')"],
    ['A.sol', 'import {\n  Bps\n} from "../../contracts/src/Bps.sol";'],
    ['A.sol', 'import "potkeeper/contracts/../test/Vm.sol";'],
  ])('would be caught at this in %s: %s', (file, source) => {
    expect(privateImports(join(example, file), source)).toHaveLength(1)
  })

  it('declares the versions that it is tested with', () => {
    const { potkeeper: _, ...others } = declared
    expect({ ...ours.dependencies, ...ours.devDependencies }).toMatchObject(others)
  })
})
