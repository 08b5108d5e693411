import type { Offering } from '../../engine/index.js'
import { printable } from '../../engine/printable.js'
import type { PlayableGame } from './listPlayableGames.js'
import { VisitorRefusal } from './visitorRefusal.js'

/** Whatever is left out is the first of its list. */
export type TableWish = {
  game: string
  offering?: string | undefined
  seatCount?: number | undefined
  clockSeconds?: number | undefined
}

export type TableChoice = { game: PlayableGame; offering: Offering; seatCount: number; clockSeconds: number }

function pick<T>(field: string, wish: string | number | undefined, from: readonly T[], idOf: (one: T) => unknown): T {
  const ids = from.map((one) => String(idOf(one)))
  const wanted = String(wish ?? ids[0]).trim()
  const found = from[ids.indexOf(wanted)] ?? from[ids.findIndex((id) => id.toLowerCase() === wanted.toLowerCase())]
  if (found !== undefined) return found
  throw new VisitorRefusal(400, `${field}: "${printable(wanted, 64)}" is not on offer. Use one of ${ids.join(', ')}.`)
}

/** Throws a refusal that lists what there is to choose from. */
export function chooseTable(games: readonly PlayableGame[], wish: TableWish): TableChoice {
  const game = pick('game', wish.game, games, ({ id }) => id)
  const { offering, seatCounts, clocks } = pick('offering', wish.offering, game.offerings, (one) => one.offering.id)
  const seatCount = pick('seatCount', wish.seatCount, seatCounts.length > 0 ? seatCounts : [0], String)
  return { game, offering, seatCount, clockSeconds: pick('clockSeconds', wish.clockSeconds, clocks, String) }
}
