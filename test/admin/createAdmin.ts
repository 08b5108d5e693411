import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pino from 'pino'
import { vi } from 'vitest'
import { carryOut, findHub, planners, show } from '../../cli/commands/admin/adminActions.js'
import { readSettings } from '../../cli/readSettings.js'
import { devKey } from '../../devnet/devKeys.js'
import { SetupError } from '../../engine/setupError.js'

/**
 * `potkeeper admin --json` on a test chain, less its command line, which would cost a process each time. `run` gives
 * what was printed, with the `warnings`; or the message, as `wrong` for exit code 2 and as `failed` for 1.
 */
export function createAdmin({ rpcUrl, hub }) {
  const folder = mkdtempSync(join(tmpdir(), 'potkeeper-admin-'))
  const base = { RPC_URL: rpcUrl, HUB_ADDRESS: hub, OWNER_PRIVATE_KEY: devKey('owner'), DATA_DIR: folder }

  async function run(name, given = {}, env = {}) {
    const [stop, undos, warnings] = [new AbortController(), [], []]
    const log = pino({ level: 'warn' }, { write: (line) => warnings.push(JSON.parse(line).msg) })
    const settings = readSettings({ ...base, ...env })
    const context = { settings, log, signal: stop.signal, defer: (undo) => undos.unshift(undo), fail() {} }
    const input = { ...given, json: true }
    const print = vi.spyOn(console, 'log').mockImplementation(() => {})
    try {
      const found = await findHub(context, { sends: !input.calldata })
      await (name === 'show' ? show(found, input) : carryOut(found, await planners[name](found, input), input))
      return { ...JSON.parse(print.mock.lastCall[0]), warnings }
    } catch (error) {
      return { [error instanceof SetupError ? 'wrong' : 'failed']: error.message }
    } finally {
      print.mockRestore()
      stop.abort()
      for (const undo of undos) await undo()
    }
  }
  return { run, close: () => rmSync(folder, { recursive: true }) }
}
