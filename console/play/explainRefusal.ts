import { decodeErrorResult, type Hex } from 'viem'
import {
  bonesAbi,
  delveAbi,
  devTokenAbi,
  jackpotAbi,
  pushflipAbi,
  pvpHubAbi,
  rpsAbi,
} from '../../engine/generated/abis.js'
import { sentenceCase, shortHex } from '../format/words.js'

/** The `error` of a JSON-RPC answer. */
export type RpcFailure = { message: string; data?: unknown }

const abi = [...pvpHubAbi, ...devTokenAbi, ...bonesAbi, ...rpsAbi, ...jackpotAbi, ...delveAbi, ...pushflipAbi]

const movedOn = 'The match has moved on: your time may have run out.'
const collected = 'It has been paid to you already. The keeper got there first.'
const closed = 'This lobby takes no more players.'

const sentences: Record<string, string> = {
  NotYourTurn: 'It is no longer your turn: your time may have run out.',
  MoveTooLate: 'Your time for this move has run out.',
  AlreadyMoved: 'You have already moved in this round.',
  WrongPhase: movedOn,
  WrongAction: movedOn,
  WrongStatus: movedOn,
  ActionOutOfStage: movedOn,
  EntryOutOfStage: movedOn,
  WrongEntrant: movedOn,
  ColumnFull: 'That column is full.',
  AlreadySeated: 'You already have a seat here.',
  NotInvited: 'This lobby is only for those whom its opener invited.',
  SeatsTaken: closed,
  EntriesClosed: closed,
  OutsideWindow: closed,
  AlreadyClaimed: collected,
  AlreadyRefunded: collected,
  NoParkedPayout: collected,
  UnknownLobby: 'The chain has no such lobby. It may have been reset.',
  ERC20InsufficientBalance: 'Your wallet has too few tokens for this stake.',
}

function explainRevert(data: Hex): string {
  try {
    const { errorName, args = [] } = decodeErrorResult({ abi, data }) as {
      errorName: string
      args?: readonly unknown[]
    }
    if (errorName === 'Error') return `The game refuses that: ${args[0]}`
    const values = args.length > 0 ? ` (${args.map((arg) => shortHex(String(arg))).join(', ')})` : ''
    return sentences[errorName] ?? `The game refuses that: ${sentenceCase(errorName).toLowerCase()}${values}.`
  } catch {
    return `The game refuses that, with an error of its own (${data.slice(0, 10)}). The match may have moved on.`
  }
}

/** Why the chain would not take a call, for a player. */
export function explainRefusal({ message, data }: RpcFailure): string {
  if (typeof data === 'string' && /^0x[0-9a-f]{8,}$/i.test(data)) return explainRevert(data as Hex)
  if (/nonce|underpriced|already imported/i.test(message)) return 'Another tab has just used this wallet. Try again.'
  return `The chain refuses that: ${message}`
}
