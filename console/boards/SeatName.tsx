import type { JSX } from 'preact'
import type { MomentFragment } from '../generated/operations.js'
import { Account } from '../ui/Account.js'
import { Badge } from '../ui/Badge.js'

export type BoardProps = { lobby: MomentFragment }

/** A value as the API's JSON has it. */
export type AsJson<Value> = Value extends bigint
  ? string
  : Value extends object
    ? { [Key in keyof Value]: AsJson<Value[Key]> }
    : Value

export function SeatName({ lobby, seat, player }: BoardProps & { seat: number; player: string | null }): JSX.Element {
  const ranking = lobby.outcome?.ranking ?? []
  const isFirst = player !== null && ranking[0]?.includes(player.toLowerCase())
  return (
    <div class="row seat-name">
      <span class={`seat seat-${seat % 6}`} title={`Seat ${seat}`}>
        {seat}
      </span>
      {player ? <Account address={player} /> : <span class="muted">Empty seat</span>}
      {lobby.seatsToAct?.includes(seat) && <Badge tone="info">To act</Badge>}
      {isFirst && <Badge tone="good">{ranking[0]?.length === 1 ? 'Winner' : 'Tied'}</Badge>}
    </div>
  )
}
