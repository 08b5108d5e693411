import type { IncomingMessage } from 'node:http'
import type { GraphQLError } from 'graphql'
import { httpRefusal } from '../refusal.js'
import { createClientOf } from './createClientOf.js'
import { createRateLimit } from './createRateLimit.js'
import type { Policy } from './policy.js'

/** The limits that concern a client, and not one operation. Every transport shares them. */
export type Guard = {
  /** Who sent it, by `TRUST_PROXY`. */
  clientOf(request: IncomingMessage): string
  /** A request with no origin is no web page's, and is allowed. */
  allowsOrigin(origin: string | undefined): boolean
  /** Counts one request, or refuses it. `createApi` calls it for all HTTP requests, but not for websockets. */
  admit(client: string): GraphQLError | undefined
  /** Counts a subscription until the function that it gives is called, or refuses it. */
  subscribe(client: string): GraphQLError | (() => void)
}

export function createGuard(policy: Policy): Guard {
  const { maxRps, maxSubscriptions, maxSubscriptionsPerClient, corsOrigins } = policy
  const waitOf = createRateLimit(maxRps)
  const subscriptions = new Map<string, number>()
  let total = 0

  function count(client: string, change: number): void {
    total += change
    const open = (subscriptions.get(client) ?? 0) + change
    if (open === 0) subscriptions.delete(client)
    else subscriptions.set(client, open)
  }

  return {
    clientOf: createClientOf(policy.trustProxy),
    allowsOrigin: (origin) =>
      origin === undefined || corsOrigins.includes('*') || corsOrigins.includes(origin.toLowerCase()),
    admit(client) {
      const seconds = Math.ceil(waitOf(client) / 1000)
      if (seconds === 0) return undefined
      const message = `This address has sent more than ${maxRps} requests a second. Wait ${seconds} s.`
      return httpRefusal('RATE_LIMITED', message, 429, seconds)
    },
    subscribe(client) {
      if ((subscriptions.get(client) ?? 0) >= maxSubscriptionsPerClient) {
        const message = `This address has ${maxSubscriptionsPerClient} subscriptions, which is the limit. End one first.`
        return httpRefusal('TOO_MANY_SUBSCRIPTIONS', message, 429)
      }
      if (total >= maxSubscriptions) {
        const message = `This server has ${maxSubscriptions} subscriptions, which is its limit. Try again later.`
        return httpRefusal('TOO_MANY_SUBSCRIPTIONS', message, 503, 5)
      }
      count(client, 1)
      let isOpen = true
      return () => {
        if (isOpen) count(client, -1)
        isOpen = false
      }
    },
  }
}
