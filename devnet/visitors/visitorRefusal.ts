/** A request that is not served. Its message is for the visitor, and `status` is its HTTP status. */
export class VisitorRefusal extends Error {
  override name = 'VisitorRefusal'

  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message)
  }
}
