/**
 * A wrong call or setting: something that the user must change, and that no retry will cure. Its message names the
 * value and what to do, and is all that a command prints before it exits with 2.
 */
export class SetupError extends Error {
  override name = 'SetupError'
}
