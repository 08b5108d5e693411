import type { Hex } from 'viem'
import { SetupError } from '../engine/setupError.js'
import { delveBytecode, jackpotBytecode, rpsBytecode } from './generated/bytecode.js'
import { loadBytecode } from './loadBytecode.js'

const builtIn = { rps: rpsBytecode, jackpot: jackpotBytecode }
const takenNames = ['bones', 'bonesDrifted', ...Object.keys(builtIn)]

async function loadGame(name: string, contract: string, options: { cacheFolder?: string }): Promise<Hex> {
  try {
    if (takenNames.includes(name)) {
      throw new SetupError(`${name} is a built-in game, which is deployed too. Give yours another name.`)
    }
    return await loadBytecode(contract, options)
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    throw new SetupError(`games.${name}.contract: ${error.message}`, { cause: error })
  }
}

/** The creation code of each game to deploy beside Bones, by name: ours, and those of the config with a `contract`. */
export async function loadGames(
  configured: readonly { name: string; contract: string | undefined }[],
  options: { cacheFolder?: string } = {},
): Promise<Map<string, Hex>> {
  const games = new Map<string, Hex>(Object.entries(builtIn))
  for (const { name, contract } of configured) if (contract) games.set(name, await loadGame(name, contract, options))
  // A config may already use this name, and keeps it. It comes last so that no other address depends on it.
  if (!games.has('delve')) games.set('delve', delveBytecode)
  return games
}
