import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import ts from 'typescript'
import { describe, expect, it } from 'vitest'

/** The table in docs/architecture.md: which other folders each may import. */
const mayImport = {
  engine: [],
  chain: ['engine'],
  circuits: ['engine'],
  db: ['engine'],
  indexer: ['engine', 'chain', 'db'],
  replay: ['engine', 'chain', 'circuits', 'db'],
  workers: ['engine', 'chain', 'circuits', 'db'],
  api: ['engine', 'db'],
  console: ['engine'],
  devnet: ['engine', 'chain'],
  testing: ['engine', 'chain', 'devnet'],
  cli: ['engine', 'chain', 'circuits', 'db', 'indexer', 'replay', 'workers', 'api', 'devnet'],
}

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'))

function violations(file, source) {
  const [folder] = file.split(sep)
  const isAllowed = (name) => {
    if (name.startsWith('.')) return [folder, ...mayImport[folder]].includes(join(dirname(file), name).split(sep)[0])
    // It is bundled for a browser.
    if (folder === 'console') return /^(preact|graphql-ws|viem)(\/|$)/.test(name)
    // The engine runs in a browser, and an installed package has no development dependencies.
    if (folder === 'engine') return /^(viem|microdiff|zod|poseidon-lite\/poseidon2|@noble\/hashes\/.+)$/.test(name)
    return name.startsWith('node:') || name.match(/^(@[^/]+\/)?[^/]+/)[0] in dependencies
  }
  const names = ts.preProcessFile(source).importedFiles.map(({ fileName }) => fileName)
  return names.filter((name) => !isAllowed(name)).map((name) => `${file} imports ${name}`)
}

describe('the import rules', () => {
  it('cover every folder that is compiled', () => {
    const { include } = JSON.parse(readFileSync('tsconfig.json', 'utf8'))
    expect(Object.keys(mayImport).sort()).toEqual([...include, 'console'].sort())
  })

  it.each(Object.keys(mayImport))('hold in %s', (folder) => {
    const files = readdirSync(folder, { recursive: true })
      .map((file) => join(folder, file))
      .filter((file) => /\.tsx?$/.test(file) && !file.endsWith('.test.ts'))
    expect(files.length).toBeGreaterThan(0)
    expect(files.flatMap((file) => violations(file, readFileSync(file, 'utf8')))).toEqual([])
  })

  it.each([
    ['replay', "import type { x } from '../indexer/x.js'"],
    ['api', "await import('../chain/x.js')"],
    ['engine', "export * from 'node:fs'"],
    ['db', "import 'vitest'"],
    ['console', "import '../api/createApi.js'"],
  ])('would catch in %s: %s', (folder, source) => {
    expect(violations(join(folder, 'file.ts'), source)).toHaveLength(1)
  })
})
