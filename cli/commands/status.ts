import { findInstallation } from '../findInstallation.js'
import { printJson, printLines } from '../printReport.js'
import type { Context } from '../runCommand.js'
import { agentLines } from './status/agentLines.js'
import { hubLines } from './status/hubLines.js'
import { keeperLines } from './status/keeperLines.js'
import { readReport } from './status/readReport.js'

export async function status(context: Context, { json }: { json?: boolean }): Promise<void> {
  const report = await readReport(await findInstallation(context))
  if (json) printJson(report)
  else printLines([...hubLines(report), ...keeperLines(report), ...agentLines(report)])
}
