import type { RequestListener } from 'node:http'
import { createBullBoard } from '@bull-board/api'
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter'
import { ExpressAdapter } from '@bull-board/express'
import express, { type ErrorRequestHandler, type RequestHandler } from 'express'
import type { QueueName } from '../../db/keeperTables.js'
import { createQueue, orGiveUp, type QueueOptions, queueNames } from '../../workers/createQueue.js'

export type Board = {
  answer: RequestListener
  /** Throws if the queues do not answer. bull-board would wait for ever, and then do what was asked long before. */
  check(): Promise<void>
  close(): Promise<void>
}

const descriptions: Record<QueueName, string> = {
  moves: 'Starts, randomness, skips, forfeits and cancels',
  payments: 'Claims, payouts and refunds',
}

/** bull-board's page links to Google's fonts, and has no option against it. */
const withoutOutsideLinks: RequestHandler = (_request, response, next) => {
  const send = response.send.bind(response)
  response.send = (body) =>
    send(typeof body === 'string' && body.startsWith('<') ? body.replace(/<link href="https:[^>]*>/g, '') : body)
  next()
}

/** bull-board for the keeper's queues, below `path`. It lets everyone in. */
export function openBoard(path: string, options: QueueOptions): Board {
  const queues = queueNames.map((name) => ({ name, ...createQueue(name, options) }))
  const serverAdapter = new ExpressAdapter().setBasePath(path)
  createBullBoard({
    serverAdapter,
    // A queue's own name has the chain and the hub in it, which would be in every URL.
    queues: queues.map(({ name, queue }) =>
      Object.assign(new BullMQAdapter(queue, { description: descriptions[name] }), { getName: () => name }),
    ),
    options: {
      // PostgreSQL cuts short the connection names by which workers are found, so a busy queue would seem to have none.
      uiConfig: { boardTitle: 'Potkeeper', hideDocsLink: true, showWorkers: options.redisUrl !== undefined },
    },
  })

  // Express would print the stack, and send it too.
  const onError: ErrorRequestHandler = (error, _request, response, _next) => {
    options.log.debug({ err: error }, 'A request to the board failed')
    response.sendStatus(error.statusCode ?? 500)
  }
  return {
    answer: express().use(withoutOutsideLinks).use(path, serverAdapter.getRouter()).use(onError),
    check: async () => void (await orGiveUp(Promise.all(queues.map(({ queue }) => queue.isPaused())))),
    close: async () => void (await Promise.all(queues.map(({ close }) => close()))),
  }
}
