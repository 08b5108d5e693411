import { bn254 } from '@noble/curves/bn254.js'
import { type Address, concat, encodeAbiParameters, type Hex, keccak256, parseAbiParameters, stringToHex } from 'viem'

const { Fp, Fr } = bn254.fields

/** A G2 point as the pairing precompile takes it: imaginary parts first. */
export type BlsPublicKey = readonly [bigint, bigint, bigint, bigint]
export type BlsSignature = readonly [bigint, bigint]
export type BlsKey = { publicKey: BlsPublicKey; sign(message: Hex): BlsSignature }

/** Try-and-increment, exactly as `Bls.hashToPoint` does it. */
function hashToPoint(message: Hex): { x: bigint; y: bigint } {
  for (let x = Fp.create(BigInt(message)); ; x = Fp.add(x, 1n)) {
    const square = Fp.add(Fp.mul(Fp.sqr(x), x), 3n)
    const y = Fp.pow(square, (Fp.ORDER + 1n) / 4n)
    if (Fp.sqr(y) === square) return { x, y }
  }
}

/** The randomness key for any 32-byte secret. */
export function blsKey(secret: Hex): BlsKey {
  const scalar = (BigInt(secret) % (Fr.ORDER - 1n)) + 1n
  const { x, y } = bn254.G2.Point.BASE.multiply(scalar).toAffine()
  return {
    publicKey: [x.c1, x.c0, y.c1, y.c0],
    sign(message) {
      const signature = bn254.G1.Point.fromAffine(hashToPoint(message)).multiply(scalar).toAffine()
      return [signature.x, signature.y]
    },
  }
}

/** The default randomness secret of a keeper. It does not give the keeper's key away. Never change this. */
export function deriveRandomnessSecret(keeperKey: Hex): Hex {
  return keccak256(concat([stringToHex('potkeeper.randomness.v1'), keeperKey]))
}

const messageFields = parseAbiParameters('uint256, address, uint256, bytes32')

/** What `BlsRandomness.messageOf` returns. */
export function randomnessMessage(request: {
  chainId: number
  provider: Address
  requestId: bigint
  blockHash: Hex
}): Hex {
  const { chainId, provider, requestId, blockHash } = request
  return keccak256(encodeAbiParameters(messageFields, [BigInt(chainId), provider, requestId, blockHash]))
}
