import { showProgress } from '../../db/showProgress.js'
import { describeError, printable } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'
import { type AuditReport, audit as runAudit } from '../../replay/audit/audit.js'
import { holderOf } from '../../replay/audit/checkBalances.js'
import { recordAudit } from '../../replay/audit/recordAudit.js'
import { loadConfig } from '../config/loadConfig.js'
import { findInstallation } from '../findInstallation.js'
import { printJson } from '../printReport.js'
import { connectChain } from '../roles.js'
import type { Context } from '../runCommand.js'

function print(report: AuditReport): void {
  const { block, blockHash, lobbies, tournaments, profiles, findings, findingCount } = report
  const show = (value: unknown): string => printable(JSON.stringify(value), 200)
  console.log(`Compared ${lobbies} lobbies with the hub at block ${block} (${blockHash}).`)
  if (tournaments > 0) console.log(`Compared ${tournaments} tournaments and ${profiles} profiles with their contracts.`)
  for (const held of [...report.balances, ...(tournaments > 0 ? report.tournamentBalances : [])]) {
    const { token, balance, toPlayers, fees, surplus } = held
    const extra = surplus !== null && surplus > 0n ? `, so ${surplus} was sent to it directly` : ''
    console.log(
      `token ${token}: the ${holderOf(held)} holds ${balance ?? 'an unknown amount'} and owes ${toPlayers + fees}${extra}`,
    )
  }
  for (const { subject, field, indexed, chain } of findings) {
    console.log(`${subject}: ${field} is ${show(indexed)} in the read models, and ${show(chain)} on chain`)
  }
  if (findingCount === 0) console.log('No difference.')
}

function advice({ findings, findingCount }: AuditReport, isAdapted: boolean): string {
  const about = (start: string): number => findings.filter(({ subject }) => subject.startsWith(start)).length
  if (about('log') > 0) return 'The stored log is not the hub’s, which no rebuild mends. Let the indexer run.'
  if (about('token') === findingCount && findings.some(({ subject }) => subject.endsWith('tournaments')))
    return 'Every tournament agrees with its contract, so that contract holds less than it owes.'
  if (about('token') === findingCount) return 'Every lobby agrees with the hub, so the hub holds less than it owes.'
  if (isAdapted)
    return 'The adapter or the provider has left something out. Change the adapter’s `build` to index again.'
  return '`potkeeper rebuild` mends the read models.'
}

export async function audit(given: Context, { json }: { json?: boolean }): Promise<void> {
  const { context, database, identity } = await findInstallation(given)
  if (!context.settings.RPC_URL)
    throw new SetupError('RPC_URL is not set. An audit reads the hub, so it needs the chain.')
  const stored = await database.db.selectFrom('chain').select('adapter').executeTakeFirstOrThrow()
  const adapter = stored.adapter === null ? undefined : (await loadConfig()).adapter
  if (stored.adapter !== null && !adapter) {
    throw new SetupError(`This hub is read through the adapter ${stored.adapter}. Run the audit beside its config.`)
  }
  const report = await runAudit({
    adapter,
    db: database.db,
    rpc: connectChain(context, identity),
    hub: identity.hub,
    onProgress: showProgress(context.log, 'Auditing', 'lobbies'),
  })
  // An analyst's role may not write, and a database may lack the table. Their audit is as good as any.
  await recordAudit(database.db, report).catch((error) =>
    context.log.warn(`The metrics and the webhook will not know of this audit: ${describeError(error)}`),
  )
  if (json) printJson({ ok: report.findingCount === 0, ...report })
  else print(report)
  if (report.findingCount === 0) return
  const count = `${report.findingCount} ${report.findingCount === 1 ? 'difference' : 'differences'}`
  context.fail(`The audit found ${count}. ${advice(report, adapter !== undefined)}`)
}
