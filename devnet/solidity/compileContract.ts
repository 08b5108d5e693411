import { parse, sep } from 'node:path'
import { describeError, printable } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'
import type { CompiledContract } from './checkContract.js'
import { findSource, OWN_CONTRACTS } from './findSource.js'
import { parseArtifact } from './readArtifact.js'
import { readText } from './readText.js'

/** An absolute path, and the contract in it if the user has named one. */
export type Target = { file: string; name: string | undefined }

/** The text of every file that went into a contract, by the name that solc knows it by. */
export type Sources = Map<string, string>

type Diagnostic = { severity: string; type: string; message: string; sourceLocation?: { file: string; start: number } }
type Definition = { name?: string; contractKind?: string; abstract?: boolean }
type Output = {
  errors?: Diagnostic[]
  sources: Record<string, { ast: { nodes: Definition[] } }>
  contracts?: Record<string, Record<string, { abi: unknown; evm: object }>>
}

/** Those of foundry.toml. With no metadata, a new comment is no new contract. */
export const solcSettings = {
  evmVersion: 'cancun',
  optimizer: { enabled: true, runs: 200 },
  metadata: { bytecodeHash: 'none', appendCBOR: false },
  // One name for each file, or its types would be declared twice.
  remappings: [`potkeeper-engine/contracts/=${OWN_CONTRACTS}`],
}

const OUTPUTS = ['abi', 'evm.bytecode.object', 'evm.bytecode.linkReferences', 'evm.deployedBytecode.object']
const MAX_ERRORS_SHOWN = 10

function describeDiagnostic({ type, message, sourceLocation: at }: Diagnostic, sources: Sources): string {
  const cause = `${type}: ${message}`
  const text = at && at.start >= 0 ? sources.get(at.file) : undefined
  if (!at || text === undefined) return printable(cause, 1000)
  // solc counts bytes.
  const lines = Buffer.from(text).subarray(0, at.start).toString().split('\n')
  return printable(`${at.file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}: ${cause}`, 1000)
}

/** The contract that was named; else the one named as its file is, or the only one that could be deployed. */
function chooseContract({ file, name }: Target, nodes: readonly Definition[]): string {
  const defined = nodes.filter(({ contractKind }) => contractKind)
  const deployable = defined.filter((one) => one.contractKind === 'contract' && !one.abstract)
  const namesake = (among: readonly Definition[]): Definition | undefined =>
    among.find((one) => one.name === (name ?? parse(file).name))
  const only = name === undefined && deployable.length === 1 ? deployable[0] : undefined
  const chosen = (namesake(deployable) ?? only ?? namesake(defined))?.name
  if (chosen) return chosen

  const names = deployable.map((one) => one.name)
  if (names.length === 0) throw new SetupError(`${file} has no contract that could be deployed.`)
  const problem = name ? `has no contract ${name}` : 'has several contracts'
  throw new SetupError(`${file} ${problem}. Choose from ${names.join(', ')}, as in ${parse(file).base}:${names[0]}.`)
}

/** Compiles a file and its imports with npm's solc, which takes seconds to load and blocks while it works. */
export async function compileContract(target: Target): Promise<{ contract: CompiledContract; sources: Sources }> {
  const { file } = target
  const entry = file.replaceAll(sep, '/')
  const sources: Sources = new Map([[entry, readText(file)]])

  function readImport(name: string): { contents: string } | { error: string } {
    const found = findSource(name, file)
    if (!found) return { error: 'it is in no node_modules. Install it, or use an artifact if it needs a remapping.' }
    try {
      const contents = readText(found)
      sources.set(name, contents)
      return { contents }
    } catch (error) {
      return { error: describeError(error) }
    }
  }

  const { default: solc } = await import('solc')
  const settings = { ...solcSettings, outputSelection: { [entry]: { '': ['ast'], '*': OUTPUTS } } }
  const input = { language: 'Solidity', sources: { [entry]: { content: sources.get(entry) } }, settings }
  const output: Output = JSON.parse(solc.compile(JSON.stringify(input), { import: readImport }))

  const errors = (output.errors ?? []).filter(({ severity }) => severity === 'error')
  if (errors.length > 0) {
    const shown = errors.slice(0, MAX_ERRORS_SHOWN).map((error) => describeDiagnostic(error, sources))
    const more = errors.length > shown.length ? [`and ${errors.length - shown.length} more`] : []
    throw new SetupError([`${file} does not compile:`, ...shown, ...more].join('\n  '))
  }
  const name = chooseContract(target, output.sources[entry]?.ast.nodes ?? [])
  const made = output.contracts?.[entry]?.[name]
  return { contract: parseArtifact({ abi: made?.abi, ...made?.evm }, `${file}:${name}`), sources }
}
