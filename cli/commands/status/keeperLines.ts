import { formatEther } from 'viem'
import type { KeyStatus } from '../../../db/readKeeperStatus.js'
import type { Failure } from './readFailures.js'
import type { Report } from './readReport.js'
import { between, counted, duration, type Line } from './wording.js'

type Keeper = NonNullable<Report['keeper']>

/** Six decimals, or as many as show three digits of a smaller amount. Rounded down. */
export function ether(wei: bigint): string {
  const step = 10n ** BigInt(Math.max(Math.min(String(wei).length - 3, 12), 0))
  return formatEther(wei - (wei % step))
}

function describeWorkers({ keeper, reportedAt }: Report): string {
  if (!keeper) return 'none has reported. `potkeeper run` starts one if it has KEEPER_PRIVATE_KEY'
  if (!keeper.isRunning) return `not running; last seen ${between(keeper.seenAt, reportedAt)} ago`
  return keeper.holding ? `holding still. ${keeper.holding}` : 'running'
}

function queueLines({ queues }: Report): Line[] {
  if (!queues) return [['Queue', 'cannot be reached']]
  return queues.map(({ name, waiting, active, failed, paused }) => [
    'Queue',
    `${name}: ${paused ? 'PAUSED, with ' : ''}${waiting} waiting, ${active} active, ${failed} failed`,
  ])
}

function describeDuties({ openDuties }: Keeper): string {
  const counts = openDuties.map(({ status, count }) => `${count} ${status.toLowerCase().replace('_', ' ')}`)
  return counts.length > 0 ? `open: ${counts.join(', ')}` : 'none open'
}

function describeFailure(failure: Failure, now: Date): string {
  const { lobbyId, tournamentId, kind, player, status, reason, updatedAt, retryAt, closedAt } = failure
  const result = `${status === 'REFUSED' ? 'was refused' : 'failed'} ${between(updatedAt, now)} ago`
  const next = closedAt ? '; no longer due' : retryAt && retryAt > now ? `; next try in ${between(now, retryAt)}` : ''
  const subject = tournamentId ? `Tournament ${tournamentId}` : `Lobby ${lobbyId}`
  return `${subject}: ${kind}${player ? ` for ${player}` : ''} ${result}${next}. ${reason ?? ''}`.trim()
}

function failureLines({ failures: { count, duties }, reportedAt }: Report): Line[] {
  const lines = duties.map((failure) => describeFailure(failure, reportedAt))
  if (count > duties.length) lines.push(`And ${count - duties.length} more: see keeper { failures } in GraphQL`)
  return lines.map((line) => ['Failure', line])
}

function notesOn({ isLow, pending, oldestPendingSeconds, usedElsewhereAt }: KeyStatus, now: Date): string[] {
  return [
    isLow && 'LOW: send it gas money',
    pending > 0 && `${counted(pending, 'transaction')} pending, the oldest for ${duration(oldestPendingSeconds ?? 0)}`,
    usedElsewhereAt && `used by something else ${between(usedElsewhereAt, now)} ago`,
  ].filter((note) => typeof note === 'string')
}

function keyLines({ keepers, keeper, reportedAt }: Report): Line[] {
  return keepers.flatMap(({ address, balance }): Line[] => {
    const key = keeper?.keys.find((known) => known.address === address)
    const lastKnown = key
      ? `${ether(key.balance)} for gas, ${between(key.checkedAt, reportedAt)} ago`
      : 'unknown for gas'
    return [
      ['Keeper', `${address}: ${balance === null ? lastKnown : `${ether(balance)} for gas`}`],
      ...(key ? notesOn(key, reportedAt) : []).map((note): Line => ['', `  ${note}`]),
    ]
  })
}

function gasLines({ daySpend, dayBudget, runwaySeconds }: Keeper): Line[] {
  const share = dayBudget > 0n ? ` (${(100n * daySpend) / dayBudget}%)` : ''
  const unknown = `unknown, as ${daySpend > 0n ? 'no key has been read lately' : 'nothing was spent'}`
  const lasts = runwaySeconds === null ? unknown : `${duration(runwaySeconds)} at that rate`
  return [
    ['Spent', `${ether(daySpend)} in the last 24 hours, of a budget of ${ether(dayBudget)}${share}`],
    ['Gas left', lasts],
  ]
}

/** What the keeper is doing, and what it has to do it with. */
export function keeperLines(report: Report): Line[] {
  const { keeper } = report
  return [
    ['Workers', describeWorkers(report)],
    ...queueLines(report),
    ...(keeper ? [['Duties', describeDuties(keeper)] as const] : []),
    ...failureLines(report),
    ...keyLines(report),
    ...(keeper ? gasLines(keeper) : []),
  ]
}
