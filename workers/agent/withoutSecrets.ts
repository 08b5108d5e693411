import { describeError, printable } from '../../engine/printable.js'

/**
 * An error's words, less every run of digits that is longer than an address. A node or a library may quote call data
 * or a witness, in hex or in decimal.
 */
export const withoutSecrets = (error: unknown): string =>
  printable(describeError(error).replace(/(0x)?[0-9a-f]{41,}/gi, '…'), 500)
