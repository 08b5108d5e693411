import { createHmac, randomBytes } from 'node:crypto'
import {
  type Address,
  bytesToBigInt,
  bytesToHex,
  encodeAbiParameters,
  type Hex,
  hexToBytes,
  parseAbiParameters,
} from 'viem'
import { hashSeed } from '../../circuits/shuffle.js'
import { deckModulus } from '../../engine/index.js'

export type Deal = { lobbyId: bigint; deal: number }
export type Commitment = { seedHash: bigint; salt: Hex }

export type Seeds = {
  /** Commits to a seed that has never been used. */
  fresh(deal: Deal): Commitment
  /** The seed behind a commitment on chain. Throws if it is not one of this key's. */
  recover(deal: Deal, commitment: Commitment): bigint
}

const MAX_DEALS = 10
const place = parseAbiParameters('uint256 chainId, address hub, uint256 lobbyId, uint8 deal, bytes32 salt')

/** A dealer's seeds. None is stored: each follows from its private key and what the chain shows. */
export function createSeeds(privateKey: Hex, { chainId, hub }: { chainId: number; hub: Address }): Seeds {
  const seedKey = createHmac('sha256', hexToBytes(privateKey)).update('potkeeper.dealer.seed').digest()

  /** From 512 bits, so that the reduction has no bias to speak of. */
  function seedOf({ lobbyId, deal }: Deal, salt: Hex): bigint {
    const message = hexToBytes(encodeAbiParameters(place, [BigInt(chainId), hub, lobbyId, deal, salt]))
    return bytesToBigInt(createHmac('sha512', seedKey).update(message).digest()) % deckModulus
  }

  return {
    fresh(deal) {
      const salt = bytesToHex(randomBytes(32))
      return { seedHash: hashSeed(seedOf(deal, salt)), salt }
    },
    recover({ lobbyId, deal }, { seedHash, salt }) {
      // A SEED does not name its deal, so after a reorg the one signed for another may be mined in this one.
      for (const signedFor of [deal, ...Array.from({ length: MAX_DEALS }, (_, index) => index + 1)]) {
        const seed = seedOf({ lobbyId, deal: signedFor }, salt)
        if (hashSeed(seed) === seedHash) return seed
      }
      throw new Error('Its seedHash was not made by this dealer. Has something else used DEALER_PRIVATE_KEY?')
    },
  }
}
