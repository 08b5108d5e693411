/** What one request may ask for. docs/graphql.md promises these: raise them, but never lower them. */
export const limits = {
  bodyBytes: 100_000,
  /** Names, values and punctuation. It bounds validation, which is quadratic in repeated fields. */
  tokens: 3_000,
  /** Fields and fragments, with each fragment counted wherever it is spread. */
  selections: 1_000,
  /** The standard introspection query goes 15 deep. */
  depth: 20,
  pageSize: 1_000,
  /** The items of every page, if all were full. */
  nodes: 500_000,
}
