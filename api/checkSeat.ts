import { refusal } from './refusal.js'

export function checkSeat(seat: number | null | undefined): void {
  if ((seat ?? 0) < 0) throw refusal('BAD_USER_INPUT', `\`seat\` is ${seat}. Seats count from 0.`)
}
