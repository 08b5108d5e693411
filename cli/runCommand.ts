import { setMaxListeners } from 'node:events'
import type { Logger } from 'pino'
import { redact } from '../chain/urlSecrets.js'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'
import { createLogger } from './createLogger.js'
import { type Environment, readEnvironment } from './readEnvironment.js'
import { readSettings, type SettingName, type SettingsWith, secretsOf } from './readSettings.js'

/** What a command works with. */
export type Context<Name extends SettingName = never> = {
  settings: SettingsWith<Name>
  log: Logger
  /** Aborts on SIGINT or SIGTERM, and when something that the command started dies. */
  signal: AbortSignal
  /** Registers what to undo at the end. The last one registered runs first. */
  defer(undo: () => unknown): void
  /** Ends the command as a failure. */
  fail(reason: string | Error): void
}

export type Command<Name extends SettingName> = {
  required?: readonly Name[]
  /** Settings that flags gave. */
  overrides?: Environment
  /** A service ends well when it is told to stop. Anything else was cut short. */
  isService?: boolean
  run(context: Context<Name>): Promise<void>
}

/** A clean stop takes a second or two. Child processes end with this one in any case. */
const STOP_TIMEOUT_MS = 20_000

/** Runs a command to its end, undoes what it started, and exits: 0 fine, 1 a failure, 2 a wrong call or setting. */
export async function runCommand<Name extends SettingName = never>(command: Command<Name>): Promise<never> {
  const stop = new AbortController()
  setMaxListeners(0, stop.signal)
  const undos: (() => unknown)[] = []
  let secrets: string[] = []
  let failure: unknown
  let log: Logger | undefined

  const fail = (error: unknown): void => {
    if (!stop.signal.aborted) failure = error
    stop.abort()
  }
  stop.signal.addEventListener('abort', () => setTimeout(() => process.exit(1), STOP_TIMEOUT_MS).unref())
  // npm passes on a signal that the terminal has already sent, so a second one is no order to hurry.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      const isNews = command.isService && !stop.signal.aborted
      fail(command.isService ? undefined : new Error('Interrupted.'))
      // After a hang-up there is no terminal to write to.
      if (isNews && name !== 'SIGHUP') log?.info('Stopping')
    })
  }
  process.on('uncaughtException', fail).on('unhandledRejection', fail)

  try {
    const given = Object.entries(command.overrides ?? {}).filter(([, value]) => value !== undefined)
    const settings = readSettings({ ...readEnvironment(), ...Object.fromEntries(given) }, command.required)
    secrets = secretsOf(settings)
    log = createLogger(settings.LOG_LEVEL, secrets)
    const defer = (undo: () => unknown): void => void undos.push(undo)
    const failWith = (reason: string | Error): void => fail(reason instanceof Error ? reason : new Error(reason))
    await command.run({ settings, log, signal: stop.signal, defer, fail: failWith })
    stop.abort()
  } catch (error) {
    fail(error)
  }

  for (const undo of undos.reverse()) {
    try {
      await undo()
    } catch (error) {
      log?.debug({ err: error }, 'Something did not close cleanly')
    }
  }
  if (failure) {
    log?.debug({ err: failure }, 'The command failed')
    console.error(redact(failure instanceof SetupError ? failure.message : describeError(failure), secrets))
  }
  // Timers of libraries would keep the process for another ten seconds.
  await new Promise((flushed) => process.stdout.write('', flushed))
  process.exit(failure instanceof SetupError ? 2 : failure ? 1 : 0)
}
