import type { Address, Hex } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { fieldAt, packPlayer, packUint, playerAt } from '../packedFields.js'

/** Entries are in the hub's ledger alone, so the state is as small with 10,000 as with none. */
export type JackpotState = {
  /** The time of the opening, then of the last step. */
  since: bigint
  /** 0 before the draw. */
  ticket: bigint
  winner: Address | null
}

/** Where each field starts, in bytes. */
const offsets = { since: 0, ticket: 8, winner: 40, end: 60 }
const layout = new RegExp(`^0x[0-9a-f]{${offsets.end * 2}}$`, 'i')

/** The contract's 60 packed bytes. */
export const jackpotStateCodec: Codec<JackpotState> = {
  encode: ({ since, ticket, winner }): Hex => `0x${packUint(since, 8)}${packUint(ticket, 32)}${packPlayer(winner)}`,
  decode(data): JackpotState {
    if (!layout.test(data)) throw new TypeError(`A Jackpot state is ${offsets.end} bytes of hex, and this is ${data}.`)
    return {
      since: BigInt(fieldAt(data, offsets.since, 8)),
      ticket: BigInt(fieldAt(data, offsets.ticket, 32)),
      winner: playerAt(data, offsets.winner),
    }
  },
}
