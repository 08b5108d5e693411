import { type Address, type Hex, zeroAddress } from 'viem'
import type { Seat } from './twoSeats.js'

// The fields of a state that a contract made with `abi.encodePacked`. Offsets and sizes are in bytes.

const noSeat = 0xff

export const fieldAt = (data: Hex, offset: number, size: number): Hex =>
  `0x${data.slice(2 + offset * 2, 2 + (offset + size) * 2)}`

export const byteAt = (data: Hex, offset: number): number =>
  Number.parseInt(data.slice(2 + offset * 2, 4 + offset * 2), 16)

export function playerAt(data: Hex, offset: number): Address | null {
  const player = fieldAt(data, offset, 20).toLowerCase() as Address
  return player === zeroAddress ? null : player
}

export function seatAt(data: Hex, offset: number): Seat | null {
  const seat = byteAt(data, offset)
  if (seat === 0 || seat === 1) return seat
  if (seat === noSeat) return null
  throw new RangeError(`Byte ${offset} of the state is ${seat}, which is no seat.`)
}

export const packUint = (value: bigint | number, size: number): string => value.toString(16).padStart(size * 2, '0')
export const packPlayer = (player: Address | null): string => (player ?? zeroAddress).slice(2).toLowerCase()
export const packSeat = (seat: Seat | null): string => (seat === null ? 'ff' : `0${seat}`)
