import type { Abi } from 'viem'
import * as z from 'zod'
import { describeError } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'
import type { CompiledContract } from './checkContract.js'
import { readText } from './readText.js'

/** By file, and then by library. */
const links = z.record(z.string(), z.record(z.string(), z.unknown())).default({})
const hex = z.string().transform((text) => text.trim().replace(/^0x/i, ''))

/** forge and solc give an object, and Hardhat only its text. */
const code = z.preprocess(
  (value) => (typeof value === 'string' ? { object: value } : value),
  z.object({ object: hex, linkReferences: links }, 'expected hex, or an object that holds it'),
)

const parameter = z.object({
  type: z.string(),
  name: z.string().optional(),
  get components() {
    return z.array(parameter).optional()
  },
})
const abiItem = z.object({ type: z.string(), name: z.string().default(''), inputs: z.array(parameter).default([]) })

const artifactSchema = z.object({
  abi: z.array(abiItem),
  bytecode: code,
  deployedBytecode: code,
  linkReferences: links,
})

/** Reads one contract's part of a compiler's output. */
export function parseArtifact(json: unknown, label: string): CompiledContract {
  const { data, error } = artifactSchema.safeParse(json)
  if (error) {
    const [problem] = error.issues.map(({ path, message }) => `${path.join('.') || 'its content'}: ${message}`)
    throw new SetupError(`${label} is not a forge or Hardhat artifact. ${describeError(problem)}.`)
  }
  const { abi, bytecode, deployedBytecode, linkReferences } = data
  return {
    label,
    abi: abi as Abi,
    creationCode: bytecode.object,
    runtimeCode: deployedBytecode.object,
    libraries: Object.values({ ...linkReferences, ...bytecode.linkReferences }).flatMap(Object.keys),
  }
}

/** A contract from the JSON file that forge or Hardhat wrote for it. */
export function readArtifact(file: string): CompiledContract {
  try {
    return parseArtifact(JSON.parse(readText(file)), file)
  } catch (error) {
    if (error instanceof SetupError) throw error
    throw new SetupError(`${file} is not JSON: ${describeError(error)}`)
  }
}
