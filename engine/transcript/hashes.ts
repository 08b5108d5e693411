import { sha256 } from '@noble/hashes/sha2.js'
import { type Address, encodePacked, type Hex, hexToBytes } from 'viem'
import { readWord, writeWord } from './wordBytes.js'

export type SeatOfLobby = { chainId: number; hub: Address; lobbyId: bigint; seat: number }

const DOMAIN_BYTES = 16

const createMessage = (domain: string, words: number): Uint8Array =>
  Uint8Array.from({ length: DOMAIN_BYTES + 32 * words }, (_, at) => (at < DOMAIN_BYTES ? domain.charCodeAt(at) : 0))

// Every use fills these anew.
const foldMessage = createMessage('potkeeper.fold.1', 2)
const luckMessage = createMessage('potkeeper.luck.1', 1)

function putWord(word: Hex, bytes: Uint8Array, offset: number): Uint8Array {
  if (!readWord(word, bytes, offset)) throw new RangeError(`${word.slice(0, 80)} is not a word of 32 bytes.`)
  return bytes
}

/** Where a seat's fold starts, so that its transcript is no use in another seat, lobby, hub or chain. */
export function transcriptRoot({ chainId, hub, lobbyId, seat }: SeatOfLobby): Hex {
  const types = ['string', 'uint256', 'address', 'uint256', 'uint8'] as const
  return writeWord(sha256(hexToBytes(encodePacked(types, ['potkeeper.root.1', BigInt(chainId), hub, lobbyId, seat]))))
}

/** Chains a packet, or a round's randomness, onto a fold. */
export function foldWord(fold: Hex, word: Hex): Hex {
  putWord(fold, foldMessage, DOMAIN_BYTES)
  return writeWord(sha256(putWord(word, foldMessage, DOMAIN_BYTES + 32)))
}

/** The luck of the packet whose randomness was the last word of this fold. */
export function actionEntropy(fold: Hex): Hex {
  return writeWord(sha256(putWord(fold, luckMessage, DOMAIN_BYTES)))
}

export type RunningFold = { add(word: Hex): void; entropy(): Hex; value(): Hex }

/** `foldWord` and `actionEntropy` for many words in a row, with no hex between them. */
export function startFold(root: Hex): RunningFold {
  let fold = putWord(root, new Uint8Array(32), 0)
  return {
    add(word) {
      foldMessage.set(fold, DOMAIN_BYTES)
      fold = sha256(putWord(word, foldMessage, DOMAIN_BYTES + 32))
    },
    entropy() {
      luckMessage.set(fold, DOMAIN_BYTES)
      return writeWord(sha256(luckMessage))
    },
    value: () => writeWord(fold),
  }
}

export function foldTranscript(root: Hex, words: readonly Hex[]): Hex {
  const fold = startFold(root)
  for (const word of words) fold.add(word)
  return fold.value()
}
