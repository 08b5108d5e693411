import { type Address, encodeDeployData, getContractAddress, type Hex } from 'viem'
import { tournamentsAbi } from '../engine/index.js'
import { tournamentsBytecode } from './generated/bytecode.js'

/** The creation code of `Tournaments`, for one hub. */
export function tournamentsCode(hub: Address): Hex {
  return encodeDeployData({ abi: tournamentsAbi, bytecode: tournamentsBytecode, args: [hub] })
}

/** The first two contracts that the constructor of `Tournaments` creates. */
export function tournamentParts(tournaments: Address): { profiles: Address; draw: Address } {
  const created = (nonce: bigint): Address => getContractAddress({ from: tournaments, nonce }).toLowerCase() as Address
  return { profiles: created(1n), draw: created(2n) }
}
