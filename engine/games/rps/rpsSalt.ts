import { encodeAbiParameters, type Hex, keccak256, parseAbiParameters } from 'viem'
import type { RpsBinding } from './rpsCommitment.js'

const parameters = parseAbiParameters(
  'bytes32 secret, uint256 chainId, address hub, uint256 lobbyId, uint8 round, address player',
)

/**
 * The salt that `legalMoves` and `view` derive from a reader's secret. A reveal publishes it, and it tells nothing of
 * the salt of any other round, lobby or chain.
 */
export function rpsSalt(secret: Hex, { chainId, hub, lobbyId, round, player }: RpsBinding & { chainId: number }): Hex {
  // viem's own error would quote the secret.
  if (!/^0x[0-9a-f]{64}$/i.test(secret)) throw new TypeError('A secret is 32 random bytes, as 0x and 64 hex digits.')
  return keccak256(encodeAbiParameters(parameters, [secret, BigInt(chainId), hub, lobbyId, round, player]))
}
