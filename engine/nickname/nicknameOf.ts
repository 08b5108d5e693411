import { type Address, hexToBytes, sha256 } from 'viem'
import { adjectives, nouns } from './words.js'

// Split on first use, so that a bundle without nicknames leaves the words out.
let lists: string[][] | undefined

/**
 * An adjective and a noun for an address in any letter case, the same in every release. There are 65,536, so anyone can
 * make an account with a given one: where it matters who is paid, show the address too.
 *
 * @example
 * nicknameOf('0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266') // 'Mellow Tern'
 */
export function nicknameOf(address: Address): string {
  const digits = /^0x([0-9a-f]{40})$/i.exec(String(address).trim())?.[1]
  if (!digits) throw new TypeError(`"${String(address).slice(0, 80)}" is not an address. Give 0x and 40 hex digits.`)
  lists ??= [adjectives, nouns].map((words) => words.trim().split(/\s+/))
  // Hashed, since vanity addresses share their first and last digits.
  const hash = sha256(hexToBytes(`0x${digits}`), 'bytes')
  return lists.map((words, index) => words[hash[index] as number]).join(' ')
}
