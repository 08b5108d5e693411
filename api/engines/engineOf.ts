import type { Address } from 'viem'
import { findEngine, type GameEngine } from '../../engine/index.js'
import type { Context } from '../createContext.js'

export async function engineOf(address: Address, { catalogue, loaders }: Context): Promise<GameEngine | undefined> {
  const { rulesId, rulesVersion } = await loaders.game.load(address)
  return findEngine(catalogue.engines, { address, rulesId, rulesVersion })
}
