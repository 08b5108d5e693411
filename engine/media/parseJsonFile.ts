import { accept, reject, type Verdict } from '../game/gameEngine.js'
import { findSyntaxError } from '../golden/findSyntaxError.js'

/** UTF-8 JSON, with or without a BOM. A rejection ends a sentence that starts with the file's name. */
export function parseJsonFile(bytes: Uint8Array): Verdict<unknown> {
  const text = new TextDecoder().decode(bytes)
  const garbled = text.search(/[\ufffd\0]/)
  if (garbled >= 0) {
    const line = text.slice(0, garbled).split(/\r\n?|\n/).length
    return reject(`line ${line}: is not UTF-8. Save the file as UTF-8`)
  }
  try {
    return accept(JSON.parse(text))
  } catch {
    const { line, column, cause } = findSyntaxError(text)
    return reject(`line ${line}, column ${column}: is not JSON: ${cause}`)
  }
}
