import { destination, type Logger, pino } from 'pino'
import { PinoPretty } from 'pino-pretty'
import { redact } from '../chain/urlSecrets.js'
import { describeError } from '../engine/printable.js'

/** JSON on standard error, or plain lines if that is a terminal. Whatever a line holds, no secret gets through. */
export function createLogger(level: string, secrets: readonly string[]): Logger {
  const stream = process.stderr.isTTY
    ? PinoPretty({
        destination: 2,
        sync: true,
        hideObject: true,
        ignore: 'pid,hostname',
        translateTime: 'SYS:HH:MM:ss',
      })
    : destination({ dest: 2, sync: true })
  return pino(
    {
      level,
      // A library's error may hold its connection, or a whole batch of rows.
      serializers: { err: (error) => ({ message: describeError(error), stack: error?.stack }) },
      hooks: { streamWrite: (line) => redact(line, secrets) },
    },
    stream,
  )
}
