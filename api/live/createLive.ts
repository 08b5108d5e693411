import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import type { Plugin } from 'graphql-yoga'
import type { Listener } from '../../db/notifications.js'
import type { Service } from '../createService.js'

export type Live = {
  /** Serves subscriptions over SSE. */
  plugin: Plugin
  /** Serves graphql-ws. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void
  close(): Promise<void>
}

export function createLive(_service: Service, _listener: Listener | undefined): Live {
  return { plugin: {}, upgrade: (_, socket) => socket.destroy(), close: async () => {} }
}
