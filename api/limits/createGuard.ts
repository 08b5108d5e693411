import type { IncomingMessage } from 'node:http'
import type { GraphQLError } from 'graphql'
import { httpRefusal, serverBusy } from '../refusal.js'
import { createClientOf } from './createClientOf.js'
import { createRateLimit } from './createRateLimit.js'
import { createTally } from './createTally.js'
import { limits } from './limits.js'
import type { Policy } from './policy.js'

/** The limits that concern a client, and not one operation. Every transport shares them. */
export type Guard = {
  /** Who sent it, by `TRUST_PROXY`. */
  clientOf(request: IncomingMessage): string
  /** A request with no origin is no web page's, and is allowed. So is a page of the request's own `host`. */
  allowsOrigin(origin: string | undefined, host?: string): boolean
  /** Counts one request, or refuses it. `createApi` calls it for all HTTP requests, but not for websockets. */
  admit(client: string): GraphQLError | undefined
  /** Counts a subscription until the function that it gives is called, or refuses it. */
  subscribe(client: string): GraphQLError | (() => void)
  /** The same, for a request's body while it arrives. */
  receiveBody(client: string): GraphQLError | (() => void)
}

export function createGuard(policy: Policy): Guard {
  const { maxRps, maxSubscriptions, maxSubscriptionsPerClient, corsOrigins } = policy
  const waitOf = createRateLimit(maxRps)
  const subscriptions = createTally({ perClient: maxSubscriptionsPerClient, total: maxSubscriptions })
  const bodies = createTally({ perClient: limits.bodiesInFlightPerClient, total: limits.bodiesInFlight })
  const allowsAll = corsOrigins.includes('*')

  return {
    clientOf: createClientOf(policy.trustProxy),
    allowsOrigin(origin, host) {
      if (origin === undefined || allowsAll) return true
      const name = origin.toLowerCase()
      return corsOrigins.includes(name) || name.replace(/^https?:\/\//, '') === host?.toLowerCase()
    },
    admit(client) {
      const seconds = Math.ceil(waitOf(client) / 1000)
      if (seconds === 0) return undefined
      const message = `This address has sent more than ${maxRps} requests a second. Wait ${seconds} s.`
      return httpRefusal('RATE_LIMITED', message, 429, seconds)
    },
    subscribe(client) {
      const counted = subscriptions(client)
      if (counted === 'client') {
        const message = `This address has ${maxSubscriptionsPerClient} subscriptions, which is the limit. End one first.`
        return httpRefusal('TOO_MANY_SUBSCRIPTIONS', message, 429, 5)
      }
      if (counted !== 'server') return counted
      const message = `This server has ${maxSubscriptions} subscriptions, which is its limit. Try again later.`
      return httpRefusal('TOO_MANY_SUBSCRIPTIONS', message, 503, 5)
    },
    receiveBody(client) {
      const counted = bodies(client)
      if (counted === 'server') return serverBusy()
      if (counted !== 'client') return counted
      const message = `This address is still sending ${limits.bodiesInFlightPerClient} requests. Finish them first.`
      return httpRefusal('RATE_LIMITED', message, 429, 1)
    },
  }
}
