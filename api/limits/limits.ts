/** What one request may ask for. docs/graphql.md promises these: raise them, but never lower them. */
export const limits = {
  bodyBytes: 100_000,
  /** For a body to arrive, and for an answer to lie unread. */
  transferMs: 30_000,
  /** Names, values and punctuation. It bounds validation, which is quadratic in repeated fields. */
  tokens: 3_000,
  /** Fields and fragments, with each fragment counted wherever it is spread. */
  selections: 1_000,
  /** Counted as selections are. */
  aliases: 1_000,
  /** The standard introspection query goes 15 deep. */
  depth: 20,
  pageSize: 1_000,
  /** The items of every page, if all were full. */
  nodes: 500_000,
  /** A subscription pays them again at each change. */
  subscriptionNodes: 100_000,
  /** The keeper's record only grows, and to count it is to read it. */
  dutiesCounted: 100_000,

  // What only the data can tell. Passing one of these fails the whole response.

  /** A little under what a string can hold. */
  responseBytes: 500_000_000,
  /** Those that are selected of each item of a list, times the items that it has. */
  responseFields: 25_000_000,

  // What one process takes on at once.

  queriesInFlight: 2_000,
  queriesInFlightPerClient: 1_500,
  bodiesInFlight: 2_000,
  /** So that one client's slow bodies cannot shut out all others. */
  bodiesInFlightPerClient: 500,
  connectionWaitMs: 10_000,

  // What only the engines can tell. Passing one of these fails a field, and not the request.

  /** Characters of JSON in one of an engine's answers, and in all of a request's. */
  answerLength: 1_000_000,
  answersLength: 20_000_000,
  /** What an answer may always have, so that other fields' long answers do not fail it. */
  shortAnswerLength: 2_000,
  answerDepth: 64,
  legalMoves: 5_000,
  /** The contributions loaded for a request's engines. */
  ledgerEntries: 200_000,
  /** The steps loaded for a request's transcripts. */
  transcriptSteps: 200_000,
}
