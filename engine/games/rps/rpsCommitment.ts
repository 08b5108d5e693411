import { type Address, encodeAbiParameters, type Hex, keccak256, parseAbiParameters } from 'viem'
import { pickToNumber, type RpsPick } from './rpsPick.js'

/** One player's place in one round. A commitment is good for nowhere else. */
export type RpsBinding = { hub: Address; lobbyId: bigint; round: number; player: Address }

const parameters = parseAbiParameters(
  'address hub, uint256 lobbyId, uint8 round, address player, uint8 pick, bytes32 salt',
)

/**
 * What a player commits, and the contract checks at the reveal. The salt must be 32 bytes that nobody can guess.
 *
 * @example
 * const commitment = rpsCommitment({ hub, lobbyId, round: 1, player }, 'ROCK', salt)
 * const actionData = rps.codecs.move.encode({ kind: 'COMMIT', commitment })
 */
export function rpsCommitment({ hub, lobbyId, round, player }: RpsBinding, pick: RpsPick, salt: Hex): Hex {
  return keccak256(encodeAbiParameters(parameters, [hub, lobbyId, round, player, pickToNumber(pick), salt]))
}
