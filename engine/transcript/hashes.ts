import { sha256 } from '@noble/hashes/sha2.js'
import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js'
import { type Address, encodePacked, type Hex, stringToBytes } from 'viem'

export type SeatOfLobby = { chainId: number; hub: Address; lobbyId: bigint; seat: number }

const domains = {
  root: stringToBytes('potkeeper.root.1'),
  fold: stringToBytes('potkeeper.fold.1'),
  luck: stringToBytes('potkeeper.luck.1'),
}

function hash(domain: Uint8Array, digits: string): Hex {
  return `0x${bytesToHex(sha256.create().update(domain).update(hexToBytes(digits)).digest())}`
}

/** Where a seat's fold starts, so that its transcript is no use in another seat, lobby, hub or chain. */
export function transcriptRoot({ chainId, hub, lobbyId, seat }: SeatOfLobby): Hex {
  const fields = encodePacked(['uint256', 'address', 'uint256', 'uint8'], [BigInt(chainId), hub, lobbyId, seat])
  return hash(domains.root, fields.slice(2))
}

/** Chains a packet, or a round's randomness, onto a fold. */
export function foldWord(fold: Hex, word: Hex): Hex {
  return hash(domains.fold, fold.slice(2) + word.slice(2))
}

/** The luck of the packet whose randomness was the last word of this fold. */
export function actionEntropy(fold: Hex): Hex {
  return hash(domains.luck, fold.slice(2))
}

export function foldTranscript(root: Hex, words: readonly Hex[]): Hex {
  return words.reduce(foldWord, root)
}
