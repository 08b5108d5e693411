import { type Address, formatUnits } from 'viem'
import type { Report } from './readReport.js'
import { between, counted, type Line } from './wording.js'

function stuckLines({ stuck, tokens, reportedAt }: Report): Line[] {
  if (stuck.count === 0) return []
  function value({ token, held }: { token: Address; held: bigint }): string {
    const { symbol, decimals } = tokens.find((known) => known.token === token) ?? {}
    if (typeof decimals !== 'number') return `${held} of the smallest unit of ${symbol || token}`
    return `${formatUnits(held, decimals)} ${symbol || `of ${token}`}`
  }
  const unshown = stuck.count - stuck.lobbies.length
  const lines = [
    `${stuck.totals.map(value).join(' and ')}, in ${counted(stuck.count, 'lobby', 'lobbies')}`,
    ...stuck.lobbies.map(
      (lobby) =>
        `Lobby ${lobby.lobbyId} holds ${value(lobby)}, for ${between(lobby.since, reportedAt)}. ${lobby.reason}`,
    ),
    ...(unshown > 0 ? [`And ${unshown} more: see lobbies(where: { stuck: true }) in GraphQL`] : []),
  ]
  return lines.map((line) => ['Stuck', line])
}

function tokenLine({ token, symbol, decimals, toPlayers, fees, hubBalance }: Report['tokens'][number]): Line {
  const show = (amount: bigint | null): string => (amount === null ? 'unknown' : formatUnits(amount, decimals ?? 0))
  const owes = `owes players ${show(toPlayers)} and fees ${show(fees)}`
  return ['Token', `${token} ${symbol ?? ''}: ${owes}; holds ${show(hubBalance)}`]
}

function tournamentLines({ tournaments, tournamentsCount, tournamentsDigest }: Report): Line[] {
  if (!tournaments) return []
  const events = counted(Number(tournamentsCount), 'event')
  return [['Log', `of the tournaments at ${tournaments}: ${events}, digest ${tournamentsDigest ?? 'none yet'}`]]
}

/** How far the indexer has come, and what the hub holds. */
export function hubLines(report: Report): Line[] {
  const { lobbies, stuck, adapter } = report
  const digest = report.digest ? `${report.digest}, the hub's logTail() at block ${report.ingestedBlock}` : 'none yet'
  return [
    ['Hub', `${report.hub} on chain ${report.chainId}`],
    ['Ready', report.notReady ? `no. ${report.notReady}` : 'yes'],
    ['Blocks', `indexed ${report.indexedBlock ?? 'none'} of ${report.headBlock ?? 'unknown'}`],
    ['Events', `${report.logLength} in the log, ${report.eventCount} projected, ${report.replayedCount} replayed`],
    adapter ? ['Adapter', adapter] : ['Digest', digest],
    ...tournamentLines(report),
    ...report.gaps.map(({ name, switchesOff }): Line => ['Off', `The hub logs no ${name}. ${switchesOff}`]),
    [
      'Lobbies',
      `${lobbies.live} live, ${lobbies.ended} ended, ${lobbies.unpaid} of those not yet paid out; ${stuck.count} stuck`,
    ],
    ...stuckLines(report),
    ['Replay', counted(report.divergences, 'divergence')],
    ...report.tokens.map(tokenLine),
  ]
}
