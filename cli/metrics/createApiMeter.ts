import type { Logger } from 'pino'
import { Counter, Gauge, Histogram, type Registry } from 'prom-client'
import { type SubscriptionCount, subscriptionCounts, transports } from '../../api/live/subscriptionCounts.js'
import type { Route } from '../startServer.js'

export type ApiMeter = {
  /** The same routes, with each request counted and timed under its route's name, and never under its own path. */
  measure(routes: Record<string, Route>): Record<string, Route>
  /** GraphQL answers a fault of the server's with 200, and logs it. This logger counts what is logged as an error. */
  countErrors(log: Logger): Logger
}

const statuses = ['2xx', '3xx', '4xx', '5xx', 'aborted']

export function createApiMeter(register: Registry): ApiMeter {
  const registers = [register]
  const requests = new Counter({
    name: 'potkeeper_api_requests_total',
    help: 'Requests to the API that have ended.',
    labelNames: ['route', 'status'],
    registers,
  })
  const errors = new Counter({
    name: 'potkeeper_api_errors_total',
    help: "Faults of the server's that GraphQL hid from a client, and logged.",
    registers,
  })
  const durations = new Histogram({
    name: 'potkeeper_api_request_duration_seconds',
    help: 'The time from a request to the end of its answer. Event streams are left out.',
    labelNames: ['route'],
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10],
    registers,
  })
  const subscriptions = new Gauge({
    name: 'potkeeper_api_subscriptions',
    help: 'Subscriptions that are open.',
    labelNames: ['transport'],
    registers,
  })
  for (const transport of transports) subscriptions.set({ transport }, 0)
  subscriptionCounts.subscribe((message) => {
    const { transport, change } = message as SubscriptionCount
    subscriptions.inc({ transport }, change)
  })

  function measured(route: string, answer: Route): Route {
    // A series that began at 1 would show no increase.
    for (const status of statuses) requests.inc({ route, status }, 0)
    durations.zero({ route })
    return (request, response) => {
      const stopTimer = durations.startTimer({ route })
      response.once('close', () => {
        // A stream lasts for as long as its client likes, and leaving is how it ends.
        const isStream = String(response.getHeader('content-type')).startsWith('text/event-stream')
        const isAnswered = response.writableFinished || isStream
        requests.inc({ route, status: isAnswered ? `${Math.floor(response.statusCode / 100)}xx` : 'aborted' })
        if (!isStream) stopTimer()
      })
      return answer(request, response)
    }
  }

  return {
    measure: (routes) =>
      Object.fromEntries(Object.entries(routes).map(([route, answer]) => [route, measured(route, answer)])),
    countErrors(log) {
      const counted = log.child({})
      counted.error = (...line: Parameters<Logger['error']>) => {
        errors.inc()
        log.error(...line)
      }
      return counted
    },
  }
}
