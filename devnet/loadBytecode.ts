import { resolve } from 'node:path'
import type { Hex } from 'viem'
import { SetupError } from '../engine/setupError.js'
import { checkContract } from './solidity/checkContract.js'
import { compileCached } from './solidity/compileCached.js'
import { compileContract } from './solidity/compileContract.js'
import { readArtifact } from './solidity/readArtifact.js'

/**
 * The creation code of a game's contract, from `File.sol`, `File.sol:Name`, or a forge or Hardhat artifact. It throws a
 * `SetupError` for a contract that could not be deployed as it is, or that lacks a hook.
 *
 * @param cacheFolder Keeps what was compiled, so that solc is loaded only when a source has changed.
 * @example
 * const bytecode = await loadBytecode('contracts/ConnectFour.sol')
 */
export async function loadBytecode(path: string, { cacheFolder }: { cacheFolder?: string } = {}): Promise<Hex> {
  const given = path.trim()
  if (/\.json$/i.test(given)) return checkContract(readArtifact(resolve(given)))
  const [, file, name] = /^(.*\.sol)(?:\s*:\s*([\w$]+))?$/i.exec(given) ?? []
  if (!file) {
    throw new SetupError(`${given} is no contract. Give File.sol, File.sol:Name, or a forge or Hardhat .json artifact.`)
  }
  const target = { file: resolve(file), name }
  return checkContract(
    cacheFolder ? await compileCached(target, cacheFolder) : (await compileContract(target)).contract,
  )
}
