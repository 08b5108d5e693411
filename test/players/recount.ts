// What the API must say, worked out from the events alone, slowly, and with none of the product's code.

const sum = (rows, field) => rows.reduce((total, row) => total + BigInt(row[field]), 0n)
const distinct = (values) => [...new Set(values)].sort()
const compare = (a, b) => (a < b ? -1 : Number(a > b))

function startOf(period, time) {
  if (period === 'ALL_TIME') return 0
  const date = new Date(Number(time) * 1000)
  date.setUTCHours(0, 0, 0)
  if (period === 'MONTH') date.setUTCDate(1)
  while (period === 'WEEK' && date.getUTCDay() !== 1) date.setUTCDate(date.getUTCDate() - 1)
  return date.getTime() / 1000
}

function resultsOf(events) {
  const named = (name) => events.filter((event) => event.name === name)
  const [{ lobbyId, token, game }] = events
  const [[resolved], [cancelled], [parked], [unparked]] = [
    'LobbyResolved',
    'LobbyCancelled',
    'PayoutDeferred',
    'PayoutClaimed',
  ].map(named)
  const winner = resolved?.mode === 'IMMEDIATE' ? resolved.winner : undefined
  const accounts = distinct([...events.map((event) => event.participant ?? event.recipient), winner].filter(Boolean))
  const isEmptied = named('RefundClaimed').some(({ remaining }) => remaining === 0n)

  return accounts.map((address) => {
    const own = events.filter((event) => (event.participant ?? event.recipient ?? event.winner) === address)
    const [entered, claims, refunds] = ['Contributed', 'WinningsClaimed', 'RefundClaimed'].map((name) =>
      own.filter((event) => event.name === name),
    )
    const stake = sum(entered, 'amount')
    const isUnpaid = address === winner && parked && !unparked
    const isRecipient = events.some(({ recipients }) => recipients?.includes(address)) || sum(claims, 'amount') > 0n
    const played = resolved && entered.length > 0 ? 1 : 0
    const refundable = cancelled && refunds.length === 0 && !isEmptied ? stake : 0n
    return {
      ...{ lobbyId, token, game, address, played, resolvedAt: resolved?.timestamp, entered: entered.length > 0 },
      wins: played && isRecipient ? 1 : 0,
      staked: resolved ? stake : 0n,
      won: sum(claims, 'amount') + (address === winner && !isUnpaid ? resolved.distributable : 0n),
      atStake: resolved || cancelled ? 0n : stake,
      collectable: isUnpaid ? parked.amount : refundable,
      block: Math.max(...[...own, resolved ?? cancelled].map((event) => event?.block ?? 0)),
    }
  })
}

export function recount(entries, finalizedBlock) {
  const events = entries.map(({ event, blockNumber }) => ({ ...event, block: Number(blockNumber) }))
  const ofLobby = (id) => events.filter(({ lobbyId }) => lobbyId === id)
  const results = distinct(events.map(({ lobbyId }) => lobbyId)).flatMap((id) => resultsOf(ofLobby(id)))
  const isFinal = (rows) => rows.every(({ block }) => block <= finalizedBlock)
  const score = (rows) => ({
    played: Number(sum(rows, 'played')),
    wins: Number(sum(rows, 'wins')),
    staked: String(sum(rows, 'staked')),
    won: String(sum(rows, 'won')),
    net: String(sum(rows, 'won') - sum(rows, 'staked')),
    final: isFinal(rows),
  })

  return {
    player(address) {
      const own = results.filter((row) => row.address === address).sort((a, b) => compare(b.lobbyId, a.lobbyId))
      const totals = distinct(own.map(({ token }) => token)).map((token) => {
        const rows = own.filter((row) => row.token === token)
        const [atStake, collectable] = [String(sum(rows, 'atStake')), String(sum(rows, 'collectable'))]
        return { token: { address: token }, ...score(rows), atStake, collectable }
      })
      const collectables = own
        .filter(({ collectable }) => collectable > 0n)
        .map((row) => ({
          kind: row.resolvedAt ? 'PAYOUT' : 'REFUND',
          lobby: { id: String(row.lobbyId) },
          amount: String(row.collectable),
          final: isFinal([row]),
        }))
      const lobbies = own.filter(({ entered }) => entered).map(({ lobbyId }) => ({ id: String(lobbyId) }))
      return { totals, collectables, lobbies }
    },

    leaderboard({ token, game, period, at, orderBy }) {
      const rows = results.filter(
        (row) =>
          (row.played || row.won) &&
          row.token === token &&
          (game ?? row.game) === row.game &&
          startOf(period, row.resolvedAt) === startOf(period, at),
      )
      const field = orderBy.toLowerCase()
      return distinct(rows.map(({ address }) => address))
        .map((address) => ({ player: { address }, ...score(rows.filter((row) => row.address === address)) }))
        .sort((a, b) => compare(BigInt(b[field]), BigInt(a[field])))
        .map((standing, index) => ({ rank: index + 1, ...standing }))
    },

    dailyTotals({ token, game, from = 0, to = 2 ** 33 }) {
      const rows = events
        .filter(({ name }) => name === 'LobbyResolved')
        .map((event) => ({ ...ofLobby(event.lobbyId)[0], ...event, day: startOf('DAY', event.timestamp) }))
        .filter((row) => (token ?? row.token) === row.token && (game ?? row.game) === row.game)
        .filter(({ day }) => day >= startOf('DAY', from) && day <= startOf('DAY', to))
      return distinct(rows.map((row) => `${row.day}/${row.token}`))
        .reverse()
        .map((key) => rows.filter((row) => `${row.day}/${row.token}` === key))
        .map((group) => ({
          day: String(group[0].day),
          token: { address: group[0].token },
          lobbyCount: group.length,
          volume: String(sum(group, 'fee') + sum(group, 'distributable')),
          fees: String(sum(group, 'fee')),
          final: isFinal(group),
        }))
    },
  }
}
