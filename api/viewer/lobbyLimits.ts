/** Work that only the data can tell. schema.graphql promises these: raise them, but never lower them. */
export const lobbyLimits = {
  /** The events of a request's past lobbies. Each moment counts its lobby's whole log. */
  pastEvents: 100_000,
  /** The waiting lobbies that `joinableBy` looks at for one page or count, and for one request. */
  joinablePerPage: 5_000,
  joinablePerRequest: 20_000,
}
