import { type Abi, type Hex, toFunctionSelector } from 'viem'
import { pvpGameAbi } from '../../engine/index.js'
import { printable } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'

/** What a compiler made. The code is hex with no `0x`, and has a placeholder for each library that is not linked. */
export type CompiledContract = {
  /** What an error calls it. */
  label: string
  abi: Abi
  creationCode: string
  runtimeCode: string
  libraries: string[]
}

/** EIP-170 and EIP-3860. */
const MAX_RUNTIME_BYTES = 24_576
const MAX_CREATION_BYTES = 49_152

function missingHooks(abi: Abi): string[] {
  // A fallback may answer any call.
  if (abi.some(({ type }) => type === 'fallback')) return []
  const selectors = abi.flatMap((item) => (item.type === 'function' ? [toFunctionSelector(item)] : []))
  return pvpGameAbi.filter((hook) => !selectors.includes(toFunctionSelector(hook))).map(({ name }) => name)
}

function findFault({ abi, creationCode, runtimeCode, libraries }: CompiledContract): string | undefined {
  if (creationCode === '') return 'has no code: it is abstract, or an interface. Name the contract that implements it.'
  if (libraries.length > 0 || creationCode.includes('__')) {
    return `needs ${libraries.join(', ') || 'a library'} to be linked. Make the library's functions internal.`
  }
  if (!/^([0-9a-f]{2})+$/i.test(creationCode)) return 'has bytecode that is not hex. Compile it again.'

  const inputs = abi.find((item) => item.type === 'constructor')?.inputs ?? []
  if (inputs.length > 0) {
    const list = inputs.map(({ type, name = '' }) => `${type} ${name}`.trim()).join(', ')
    return `has a constructor that needs arguments (${list}). Name a contract that inherits it and supplies them.`
  }
  const sizes = [
    ['code', runtimeCode.length / 2, MAX_RUNTIME_BYTES],
    ['creation code', creationCode.length / 2, MAX_CREATION_BYTES],
  ] as const
  for (const [what, size, limit] of sizes) {
    if (size > limit)
      return `has ${size} bytes of ${what}, and a chain takes ${limit}. Move a part to another contract.`
  }
  const missing = missingHooks(abi)
  return missing.length > 0 ? `is no game: it lacks ${missing.join(', ')}. Implement IPvpGameV2.` : undefined
}

/** The creation code of a game that can be deployed as it is. */
export function checkContract(contract: CompiledContract): Hex {
  const fault = findFault(contract)
  if (fault) throw new SetupError(printable(`${contract.label} ${fault}`, 1000))
  return `0x${contract.creationCode.toLowerCase()}`
}
