import { GraphQLError } from 'graphql'
import { CloseCode, type Message, MessageType, parseMessage, type SubscribePayload } from 'graphql-ws'
import type { WebSocket } from 'ws'
import type { Service } from '../createService.js'
import { formatError, refusal } from '../refusal.js'
import type { Subscribe } from './createSubscribe.js'
import type { LiveLimits } from './liveLimits.js'

export type SocketOptions = { service: Service; subscribe: Subscribe; limits: LiveLimits; client: string }

const TRY_AGAIN_LATER = 1013
const TEXT = { binary: false }
const END = Buffer.from('}')

/**
 * Speaks graphql-transport-ws on one socket, and gives the function that releases its operations. The library's own
 * server would serialise each result again for each client.
 */
export function serveSocket(socket: WebSocket, { service, subscribe, limits, client }: SocketOptions): () => void {
  const operations = new Map<string, () => void>()
  let isAcknowledged = false
  let isAlive = true
  let hasOwnPlace = true

  /** The socket counts as a subscription by itself, and lends that place to one of its own. */
  function admit(): GraphQLError | (() => void) {
    if (!hasOwnPlace) return service.guard.subscribe(client)
    hasOwnPlace = false
    return () => {
      hasOwnPlace = true
    }
  }

  function write(data: string | Buffer): Promise<void> {
    if (socket.bufferedAmount > limits.unsentBytes) socket.terminate()
    return new Promise((taken) => {
      const timer = setTimeout(() => socket.terminate(), limits.sendMs)
      socket.send(data, TEXT, () => taken(clearTimeout(timer)))
    })
  }
  const say = (message: object): void => void write(JSON.stringify(message))
  const next = (id: string, json: Buffer): Promise<void> =>
    write(Buffer.concat([Buffer.from(`{"id":${JSON.stringify(id)},"type":"next","payload":`), json, END]))

  function end(id: string, errors: readonly GraphQLError[] = []): void {
    operations.delete(id)
    say(errors.length > 0 ? { id, type: 'error', payload: errors.map(formatError) } : { id, type: 'complete' })
  }

  async function start(id: string, params: SubscribePayload): Promise<void> {
    const limited = service.guard.admit(client)
    if (limited) return end(id, [limited])
    if (operations.size >= limits.operationsPerSocket) {
      const message = `This socket has ${limits.operationsPerSocket} operations, which is the limit. End one first.`
      return end(id, [refusal('TOO_MANY_SUBSCRIPTIONS', message)])
    }
    const operation = service.prepare(params)
    if ('errors' in operation) return end(id, operation.errors)
    if (operation.node.operation === 'subscription') {
      const unsubscribe = subscribe(
        { query: params.query, operation, transport: 'websocket', admit },
        { send: ({ json }) => next(id, json), end: (error) => end(id, error && [error]) },
      )
      return unsubscribe instanceof GraphQLError ? end(id, [unsubscribe]) : void operations.set(id, unsubscribe)
    }

    // The client may end a query and use its id again before the answer comes.
    const running = (): void => {}
    operations.set(id, running)
    const { data, errors } = await service.execute(operation, client)
    if (operations.get(id) !== running) return
    await next(id, Buffer.from(JSON.stringify({ errors: errors?.map(formatError), data })))
    if (operations.get(id) === running) end(id)
  }

  function hear(message: Message): void {
    if (message.type === MessageType.Subscribe) {
      const { id, payload } = message
      if (!isAcknowledged) socket.close(CloseCode.Unauthorized, 'Send connection_init first.')
      else if (operations.has(id)) socket.close(CloseCode.SubscriberAlreadyExists, 'That id is in use.')
      else start(id, payload).catch((error) => end(id, [service.mask(error)]))
    } else if (message.type === MessageType.Complete) {
      operations.get(message.id)?.()
      operations.delete(message.id)
    } else if (message.type === MessageType.ConnectionInit) {
      if (isAcknowledged) socket.close(CloseCode.TooManyInitialisationRequests, 'Send connection_init only once.')
      else say({ type: 'connection_ack' })
      isAcknowledged = true
      clearTimeout(init)
    } else if (message.type !== MessageType.Ping && message.type !== MessageType.Pong) {
      socket.close(CloseCode.BadRequest, `Only a server sends ${message.type}.`)
    } else if (service.guard.admit(client)) socket.close(TRY_AGAIN_LATER, 'RATE_LIMITED')
    else if (message.type === MessageType.Ping) say({ type: 'pong', payload: message.payload })
  }

  const tooLate = (): void => socket.close(CloseCode.ConnectionInitialisationTimeout, 'No connection_init came.')
  const init = setTimeout(tooLate, limits.initMs)
  const heartbeat = setInterval(() => {
    if (isAlive) socket.ping()
    else socket.terminate()
    isAlive = false
  }, limits.heartbeatMs)

  function release(): void {
    clearTimeout(init)
    clearInterval(heartbeat)
    for (const stop of operations.values()) stop()
    operations.clear()
  }

  socket.on('close', release).on('pong', () => {
    isAlive = true
  })
  // ws answers each ping by itself, whether or not the client reads.
  socket.on('ping', () => socket.bufferedAmount > limits.unsentBytes && socket.terminate())
  socket.on('message', (data) => {
    if (socket.readyState !== socket.OPEN) return
    try {
      hear(parseMessage(String(data)))
    } catch {
      socket.close(CloseCode.BadRequest, 'That is no graphql-transport-ws message.')
    }
  })
  return release
}
