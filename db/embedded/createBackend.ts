import type { PGlite } from '@electric-sql/pglite'
import { errorField, FromServer, splitMessages } from './front/wire.js'

/** The one Postgres session. It takes whole protocol messages, and returns the messages that they caused. */
export type Backend = (input: Buffer) => Buffer[]

/** Once it has thrown, the session is beyond use, and it throws for ever. */
export function createBackend(pglite: PGlite): Backend {
  let failure: Error | undefined
  return (input) => {
    if (failure) throw failure
    const chunks: Buffer[] = []
    // This has run to its end by the time it returns, and unlike the synchronous method it does not parse every row.
    // A rejection is left unhandled, which ends the process. The bytes are a view of memory that Postgres reuses.
    void pglite.execProtocolRawStream(input, { syncToFs: false, onRawData: (bytes) => chunks.push(Buffer.from(bytes)) })
    const output = splitMessages(Buffer.concat(chunks))
    // PGlite swallows the exit that follows such an error, and would carry on in a Postgres that has shut down.
    const fatal = output.find((message) => message[0] === FromServer.Error && errorField(message, 'V') !== 'ERROR')
    if (!fatal) return output
    failure = new Error(`${errorField(fatal, 'M')}.`)
    throw failure
  }
}
