import type { Hex } from 'viem'
import { printable } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'
import { jackpotBytecode, rpsBytecode } from './generated/bytecode.js'
import { loadBytecode } from './loadBytecode.js'

const builtIn = { rps: rpsBytecode, jackpot: jackpotBytecode }
const takenNames = ['bones', 'bonesDrifted', ...Object.keys(builtIn)]
/** A name goes into logs, and into the comment that `deploy` prints for `.env`. */
const MAX_NAME_LENGTH = 64

async function loadGame(name: string, contract: string, options: { cacheFolder?: string }): Promise<Hex> {
  const shown = printable(name, MAX_NAME_LENGTH)
  try {
    if (takenNames.includes(name)) {
      throw new SetupError(`${name} is a built-in game, which is deployed too. Give yours another name.`)
    }
    if (shown !== name || name.trim() === '') {
      throw new SetupError(`its game needs a name of 1 to ${MAX_NAME_LENGTH} printable characters.`)
    }
    return await loadBytecode(contract, options)
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    throw new SetupError(`games.${shown}.contract: ${error.message}`, { cause: error })
  }
}

/** The creation code of each game to deploy beside Bones, by name: ours, and those of the config with a `contract`. */
export async function loadGames(
  configured: readonly { name: string; contract: string | undefined }[],
  options: { cacheFolder?: string } = {},
): Promise<Map<string, Hex>> {
  const games = new Map<string, Hex>(Object.entries(builtIn))
  for (const { name, contract } of configured) if (contract) games.set(name, await loadGame(name, contract, options))
  return games
}
