import { type Address, formatEther } from 'viem'
import type { Purse } from '../../db/keeperTables.js'

/** What has been spent or set aside, in wei: on each lobby and tournament for good, and the rest in the last 24 hours. */
export type Spending = {
  lobbies: Map<string, bigint>
  tournaments: Map<string, bigint>
  day: { game: Address; purse: Purse; cost: bigint }[]
}

export type Charge = {
  /** Unset for a tournament's own call. */
  lobbyId: string | undefined
  /** With no `budget`, the charge counts towards it and is never stopped by it. */
  tournament?: { id: string; budget: bigint | undefined } | undefined
  game: Address
  purse: Purse
  cost: bigint
  lobbyBudget: bigint
  gameBudget: bigint
}

/** However many payments and worthless lobbies there are, a fifth of each day's budget is left for deadlines. */
export const PERCENT_OF_DAY: Record<Purse, bigint> = { MOVES: 100n, PAYMENTS: 70n, SMALL_POTS: 10n }

const purseNames: Record<Purse, string> = { MOVES: 'moves', PAYMENTS: 'payments', SMALL_POTS: 'small pots' }

/** Adds a charge to `spending` if every budget allows it, and else says which does not. */
export function tryCharge(spending: Spending, charge: Charge, dayBudget: bigint): string | undefined {
  const { lobbyId, tournament, game, purse, cost, lobbyBudget, gameBudget } = charge
  const totalWith = (rows: Spending['day']): bigint => rows.reduce((sum, row) => sum + row.cost, cost)

  const lobbyTotal = lobbyId === undefined ? 0n : (spending.lobbies.get(lobbyId) ?? 0n) + cost
  const tournamentTotal = tournament ? (spending.tournaments.get(tournament.id) ?? 0n) + cost : 0n
  if (lobbyTotal > lobbyBudget) return `It would pass the lobbyBudget of ${formatEther(lobbyBudget)}`
  if (tournament?.budget !== undefined && tournamentTotal > tournament.budget)
    return `It would pass the tournamentBudget of ${formatEther(tournament.budget)}`
  const days = [
    ['the', dayBudget, spending.day],
    ["its game's", gameBudget, spending.day.filter((row) => row.game === game)],
  ] as const
  for (const [whose, budget, rows] of days) {
    const [name, percent] = [`${whose} dayBudget of ${formatEther(budget)}`, PERCENT_OF_DAY[purse]]
    if (totalWith(rows) > budget) return `It would pass ${name}`
    if (totalWith(rows.filter((row) => row.purse === purse)) * 100n > budget * percent)
      return `It would pass the ${percent}% of ${name} that ${purseNames[purse]} may use`
  }

  if (lobbyId !== undefined) spending.lobbies.set(lobbyId, lobbyTotal)
  if (tournament) spending.tournaments.set(tournament.id, tournamentTotal)
  spending.day.push({ game, purse, cost })
  return undefined
}
