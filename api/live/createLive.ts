import type { Plugin } from 'graphql-yoga'
import type { Listener } from '../../db/notifications.js'
import type { Service } from '../createService.js'
import { createEventStreams } from './createEventStreams.js'
import { createSockets, type Sockets } from './createSockets.js'
import { createSubscribe } from './createSubscribe.js'
import { liveLimits } from './liveLimits.js'

export type Live = {
  /** Serves subscriptions over SSE. */
  plugin: Plugin
  /** Serves graphql-ws. */
  upgrade: Sockets['upgrade']
  /** Ends every subscription in the way that has its client connect again. */
  close(): Promise<void>
}

/** With no listener, it finds changes by its poll alone. */
export function createLive(service: Service, listener: Listener | undefined): Live {
  const subscribe = createSubscribe(service, listener, liveLimits)
  const streams = createEventStreams(service, subscribe, liveLimits)
  const sockets = createSockets(service, subscribe, liveLimits)
  return {
    plugin: streams.plugin,
    upgrade: sockets.upgrade,
    close() {
      streams.close()
      return sockets.close()
    },
  }
}
