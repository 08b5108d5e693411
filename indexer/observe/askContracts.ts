import {
  type Address,
  bytesToString,
  decodeAbiParameters,
  decodeFunctionResult,
  encodeFunctionData,
  erc20Abi,
  type Hex,
  hexToBytes,
  keccak256,
  parseAbi,
  parseAbiParameters,
} from 'viem'
import type { View } from '../../chain/callView.js'
import { decodeOrNot } from '../../chain/decodeOrNot.js'
import type { GameRow, TokenRow } from '../../db/tables.js'
import { livenessInterfaceId, pushflip, pushflipAbi, pvpRulesAbi, transcriptInterfaceId } from '../../engine/index.js'
import { printable } from '../../engine/printable.js'

export const MAX_SYMBOL_LENGTH = 64
const MAX_RULES_ID_LENGTH = 128
const erc165Abi = parseAbi(['function supportsInterface(bytes4) view returns (bool)'])
const asBytes = parseAbiParameters('bytes')

/** A symbol is a string or, in old tokens, a `bytes32`. Invalid UTF-8 shows as the replacement character. */
function decodeSymbol(data: Hex): string {
  const bytes = data.length === 2 + 64 ? data : decodeAbiParameters(asBytes, data)[0]
  return printable(bytesToString(hexToBytes(bytes).subarray(0, 1024)), MAX_SYMBOL_LENGTH).trim()
}

export async function askToken(view: View, token: Address): Promise<Pick<TokenRow, 'symbol' | 'decimals'>> {
  const [symbol, decimals] = await Promise.all([
    view(token, encodeFunctionData({ abi: erc20Abi, functionName: 'symbol' })),
    view(token, encodeFunctionData({ abi: erc20Abi, functionName: 'decimals' })),
  ])
  const places = decimals?.length === 2 + 64 ? Number(decimals) : Number.NaN
  return { symbol: decodeOrNot(symbol, decodeSymbol) || null, decimals: places <= 255 ? places : null }
}

const DECK_KEY_WORDS = 24

async function askDeckKeyHash(view: View, game: Address): Promise<Hex | null> {
  const key = await view(game, encodeFunctionData({ abi: pushflipAbi, functionName: 'verificationKey' }))
  return key?.length === 2 + 64 * DECK_KEY_WORDS ? keccak256(key) : null
}

export async function askGame(view: View, game: Address): Promise<Omit<GameRow, 'address' | 'position'>> {
  async function supports(interfaceId: Hex): Promise<boolean> {
    const answer = await view(game, encodeFunctionData({ abi: erc165Abi, args: [interfaceId] }))
    return decodeOrNot(answer, (data) => decodeFunctionResult({ abi: erc165Abi, data })) ?? false
  }
  const [rules, hasLiveness, hasTranscripts, hasAnything] = await Promise.all([
    view(game, encodeFunctionData({ abi: pvpRulesAbi, functionName: 'rules' })),
    supports(livenessInterfaceId),
    supports(transcriptInterfaceId),
    // ERC-165 reserves this id to expose a contract that says yes to everything.
    supports('0xffffffff'),
  ])
  const [id, version] = decodeOrNot(rules, (data) => decodeFunctionResult({ abi: pvpRulesAbi, data })) ?? []
  const hasRules = id !== undefined && version !== undefined && version <= 0xffff
  return {
    rulesId: hasRules ? printable(id, MAX_RULES_ID_LENGTH) : null,
    rulesVersion: hasRules ? version : null,
    hasLiveness,
    hasTranscripts: hasTranscripts && !hasAnything,
    deckKeyHash: id === pushflip.descriptor.rulesId ? await askDeckKeyHash(view, game) : null,
  }
}
