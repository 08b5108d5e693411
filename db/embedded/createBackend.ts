import type { PGlite } from '@electric-sql/pglite'
import { errorField, FromServer, splitMessages } from './front/wire.js'

/** The one Postgres session. It takes whole protocol messages, and returns the messages that they caused. */
export type Backend = (input: Buffer) => Buffer[]

/**
 * PGlite swallows a crash of Postgres and carries on in what is left of it. This throws instead, then and ever after.
 */
export function createBackend(pglite: PGlite): Backend {
  let failure: Error | undefined

  const postgres = pglite.Module
  const step = postgres._PostgresMainLoopOnce
  postgres._PostgresMainLoopOnce = () => {
    try {
      step()
    } catch (thrown) {
      // Postgres's ordinary errors pass here too, but not as instances of Error.
      if (thrown instanceof Error) failure ??= new Error(`Postgres crashed (${thrown.message}).`)
      throw thrown
    }
  }

  return (input) => {
    if (failure) throw failure
    const chunks: Buffer[] = []
    // This has run to its end by the time it returns, and unlike the synchronous method it does not parse every row.
    // A rejection is left unhandled, which ends the process. The bytes are a view of memory that Postgres reuses.
    void pglite.execProtocolRawStream(input, { syncToFs: false, onRawData: (bytes) => chunks.push(Buffer.from(bytes)) })
    const output = splitMessages(Buffer.concat(chunks))
    const fatal = output.find((message) => message[0] === FromServer.Error && errorField(message, 'V') !== 'ERROR')
    if (fatal) failure = new Error(`${errorField(fatal, 'M')}.`)
    if (failure) throw failure
    return output
  }
}
