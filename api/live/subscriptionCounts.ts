import { channel } from 'node:diagnostics_channel'

export const transports = ['sse', 'websocket'] as const

export type SubscriptionCount = { transport: (typeof transports)[number]; change: 1 | -1 }

/** Has a `SubscriptionCount` for each subscription of this process that starts or ends. */
export const subscriptionCounts = channel('potkeeper.subscriptions')
