import type { Address } from 'viem'
import { splitPot } from '../../fee.js'
import type { LobbyContext, Quote } from '../../game/gameEngine.js'
import { burnAddress, giftsLeft, sumOf } from './amounts.js'
import type { PushflipConfig, PushflipState } from './pushflipTypes.js'
import { isEarned, winnerOf } from './standings.js'

type Match = { lobby: Pick<LobbyContext, 'pot' | 'feeBps'>; config: PushflipConfig; state: PushflipState }

/** Every share but the rest of the pot. Their order, with those of nothing, is the order of the recipients. */
function fixedShares({ lobby, config: { dealer, dealerPay, unit }, state }: Match): Quote[] {
  const net = (amount: bigint): bigint => (amount * BigInt(10_000 - lobby.feeBps)) / 10_000n
  const isForfeit = state.stage === 'DEALER_FORFEITED'
  const winner = state.seats[winnerOf(state) ?? -1]
  const won = sumOf(state.bounties.filter((bounty) => isEarned(state, bounty)).map(({ amount }) => net(amount)))
  const burns = sumOf(state.seats.map(({ burned }) => BigInt(burned))) * unit
  return [
    ...state.seats.map((seat) => {
      const repaid = isForfeit ? seat.stake + BigInt(seat.burned) * unit : 0n
      const amount = net(BigInt(seat.airdropped) * unit) + repaid + (seat === winner ? won : 0n)
      return { recipient: seat.player, amount }
    }),
    { recipient: dealer, amount: isForfeit ? 0n : state.bond + dealerPay },
    ...giftsLeft(state, unit).map(({ sponsor, amount }) => ({ recipient: sponsor, amount: net(amount) })),
    ...state.bounties.map((bounty) => {
      return { recipient: bounty.sponsor, amount: isEarned(state, bounty) ? 0n : net(bounty.amount) }
    }),
    { recipient: burnAddress, amount: isForfeit ? 0n : net(burns) },
  ]
}

/** The pot less the fee and every fixed share. Before the seats are full, the dealer's pay may be more than there is. */
export function restOfPot(match: Match): bigint {
  const { distributable } = splitPot(match.lobby.pot, match.lobby.feeBps)
  const rest = distributable - sumOf(fixedShares(match).map(({ amount }) => amount))
  return rest > 0n ? rest : 0n
}

function sharesOfRest(state: PushflipState, rest: bigint): Quote[] {
  const winner = winnerOf(state)
  const weights = state.seats.map(({ stake }, seat) => {
    if (state.stage === 'WON') return seat === winner ? 1n : 0n
    return state.stage === 'RETURNED' ? stake : 1n
  })
  const total = sumOf(weights)
  const shares = weights.map((weight) => (rest * weight) / total)
  const dust = rest - sumOf(shares)
  return state.seats.map(({ player }, seat) => {
    return { recipient: player, amount: (shares[seat] ?? 0n) + (seat === 0 ? dust : 0n) }
  })
}

/** What each address is owed by a match that has ended, in the order of the recipients. They sum to the pot less the fee. */
export function settle(match: Match): Quote[] {
  const owed = new Map<Address, bigint>()
  for (const { recipient, amount } of [...fixedShares(match), ...sharesOfRest(match.state, restOfPot(match))]) {
    owed.set(recipient, (owed.get(recipient) ?? 0n) + amount)
  }
  return [...owed].flatMap(([recipient, amount]) => (amount > 0n ? [{ recipient, amount }] : []))
}
