/** What the operator decides about the API's clients. docs/graphql.md has the setting behind each. */
export type Policy = {
  /** Requests a second for each client. 0 is no limit. */
  maxRps: number
  statementTimeoutMs: number
  maxSubscriptions: number
  maxSubscriptionsPerClient: number
  /** The proxies whose `X-Forwarded-For` is believed: how many there are, or their addresses and subnets. */
  trustProxy: number | readonly string[]
  /** In lower case. `*` stands for all. */
  corsOrigins: readonly string[]
}

export const defaultPolicy: Policy = {
  maxRps: 1_000,
  statementTimeoutMs: 15_000,
  maxSubscriptions: 10_000,
  maxSubscriptionsPerClient: 100,
  trustProxy: 0,
  corsOrigins: ['*'],
}
